import nibabel
import numpy as np
import pytest

from dss import InputError
from dss_canal_unet import dss_evaluator, dss_trainer
from dss_canal_unet.cases import folder_cases
from dss_canal_unet.examples import clinic_examples, simulated_examples
from dss_canal_unet.models import NETWORKS
from dss_training.phantom import make_tooth, render_cbct


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    """One molar whose mask covers the roots alone."""
    folder = tmp_path_factory.mktemp("clinic")
    volume = render_cbct(
        make_tooth(5, "upper_molar", fused=False, vertucci="IV", mb2_width=0.3), voxel=0.2, setting="air"
    )
    labels = np.where(volume.canals == 2, 2, volume.canals > 0).astype(np.uint8)
    labels[int(volume.locate((0, 0, -3))[2]) :] = 0
    for name, values in (("images", volume.pixels), ("masks", labels)):
        (folder / name).mkdir()
        nibabel.save(nibabel.Nifti1Image(values.T, np.diag([0.2, 0.2, 0.2, 1])), folder / name / "a.nii")
    return folder


def test_evaluate_reports_dice_and_mb2(clinic, capsys):
    dss_evaluator()(clinic)
    report = capsys.readouterr().out
    assert "1 teeth, 1 with an MB2 answer" in report
    assert float(report.split("Dice: mean ")[1][:5]) > 0.75
    assert "sensitivity  1.000" in report


@pytest.mark.parametrize("command", [dss_trainer, dss_evaluator])
def test_a_folder_without_images_is_refused(command, tmp_path):
    with pytest.raises(InputError, match=r"images/NAME\.nii\.gz"):
        command()(tmp_path)


def test_every_network_learns_from_its_examples(clinic):
    torch = pytest.importorskip("torch")
    from dss_canal_unet.batches import batch_loss
    from dss_canal_unet.networks import build

    torch.set_num_threads(1)
    torch.manual_seed(0)
    tuning = list(clinic_examples(next(folder_cases(clinic)), np.random.default_rng(0)))
    for examples, names in ((list(simulated_examples(1)), set(NETWORKS)), (tuning, {"unet", "mb2"})):
        assert {example.network for example in examples} == names
        for name in names:
            network, own = build(name), [example for example in examples if example.network == name]
            before = batch_loss(network, own, np.random.default_rng(0))
            before.backward()
            torch.optim.SGD(network.parameters(), 0.01).step()
            assert batch_loss(network, own, np.random.default_rng(0)) < before
