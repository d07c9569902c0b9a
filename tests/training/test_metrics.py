import numpy as np
import pytest
from PIL import Image
from sklearn import metrics as oracle

from dss import InputError
from dss_training import metrics, plots


@pytest.mark.parametrize("seed", range(3))
def test_binary_figures_match_scikit_learn_with_tied_scores(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random(80) < 0.4
    scores = np.round(rng.random(80) * 0.7 + 0.3 * truth, 1)
    said = scores >= 0.5
    figures = metrics.binary_metrics(truth, scores)
    assert {name: figure.value for name, figure in figures.items()} == pytest.approx(
        {
            "sensitivity": oracle.recall_score(truth, said),
            "specificity": oracle.recall_score(~truth, ~said),
            "precision": oracle.precision_score(truth, said),
            "accuracy": oracle.accuracy_score(truth, said),
            "F1": oracle.f1_score(truth, said),
            "MCC": oracle.matthews_corrcoef(truth, said),
            "AUC": oracle.roc_auc_score(truth, scores),
        }
    )
    assert all(figure.low <= figure.value <= figure.high for figure in figures.values())


def test_the_fracture_papers_specificity_is_its_precision():
    figures = metrics.binary_metrics([1] * 30 + [0] * 30, [1] * 28 + [0] * 2 + [0] * 14 + [1] * 16)
    assert figures["specificity"].value == pytest.approx(14 / 30)
    assert figures["precision"].value == pytest.approx(28 / 44)


def test_repeating_a_patients_images_does_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    truth, scores = rng.random(20) < 0.5, rng.random(20)
    once = metrics.binary_metrics(truth, scores)["accuracy"]
    repeated = metrics.binary_metrics(np.tile(truth, 10), np.tile(scores, 10), np.tile(np.arange(20), 10))["accuracy"]
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_figures_that_the_cases_do_not_define_say_so():
    figures = metrics.binary_metrics([1, 1], [0.9, 0.2])
    assert str(figures["specificity"]) == str(figures["AUC"]) == "not defined"
    with pytest.raises(InputError, match="no cases"):
        metrics.binary_metrics([], [])


def test_a_target_is_hit_once_by_the_surest_mark():
    marks = metrics.match_boxes(
        [(0, 0, 10, 10), (1, 1, 11, 11), (50, 50, 60, 60)], [0.6, 0.9, 0.3], [(0, 0, 10, 10), (80, 80, 90, 90)]
    )
    assert marks.hits.tolist() == [False, True, False]
    images = [marks, metrics.match_boxes([], [], [])]
    figures = metrics.detection_metrics(images)
    assert [figure.value for figure in figures.values()] == [0.5, 0.5, 0.5, 0.5]
    assert [axis.tolist() for axis in metrics.froc(images)] == [[0, 0, 0.5, 1], [0, 0.5, 0.5, 0.5]]


def test_plots_are_written_as_pictures(tmp_path):
    truth, scores = [0, 1, 0, 1], [0.1, 1.0, 0.6, 0.5]
    plots.plot_calibration(truth, scores, tmp_path / "new" / "calibration.png")
    plots.plot_froc([metrics.match_boxes([], [], [(0, 0, 1, 1)])], tmp_path / "new" / "froc.png")
    assert [Image.open(path).size for path in (tmp_path / "new").iterdir()] == [(600, 540)] * 2
