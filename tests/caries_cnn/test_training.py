"""A few steps of each recipe. These need the train extra."""

import shutil

import numpy as np
import pytest
from PIL import Image

import dss
from dss_caries_cnn.outputs import CLOSE_UP, TILE, Map
from dss_caries_cnn.store import SHIPPED, models_from
from dss_training.metrics import box_iou

torch = pytest.importorskip("torch")
pytest.importorskip("litert_torch")

from dss_caries_cnn.arch import SHAPE  # noqa: E402
from dss_training.caries_cnn import numbering, recipe  # noqa: E402
from dss_training.caries_cnn.network import HIDDEN, FilmNetwork  # noqa: E402
from dss_training.caries_cnn.numbering_network import NumberingNetwork  # noqa: E402
from dss_training.caries_cnn.pruning import prune  # noqa: E402
from dss_training.caries_cnn.weights import load_network  # noqa: E402
from dss_training.films import read_films  # noqa: E402
from dss_training.fit import fit  # noqa: E402

BOX = (395, 125, 460, 200)


@pytest.mark.parametrize("side", [TILE, CLOSE_UP])
def test_the_weights_that_training_starts_from_are_those_shipped(side):
    tile = torch.nn.functional.interpolate(torch.randn(1, 1, 20, 20, generator=torch.manual_seed(0)), (side, side))
    with torch.no_grad():
        maps, _ = load_network(SHIPPED).eval()(tile)
    assert np.abs(maps.numpy() - dss.TFLiteModel(SHIPPED / "film.tflite")(tile.numpy())[0]).mean() < 0.06


def test_pruning_removes_the_units_that_others_can_stand_in_for():
    torch.manual_seed(0)
    network, images = FilmNetwork((24,) * len(HIDDEN)).eval(), torch.randn(2, 1, CLOSE_UP, CLOSE_UP)
    with torch.no_grad():
        for layer in network.layers:
            layer.fc1.weight[16:], layer.fc1.bias[16:] = layer.fc1.weight[:8], layer.fc1.bias[:8]
        before, _ = network(images)
        prune(network, [images], (16,) * len(HIDDEN))
        assert torch.allclose(network(images)[0], before, atol=0.01)
    FilmNetwork((16,) * len(HIDDEN)).load_state_dict(network.state_dict())


def test_a_fine_tuned_network_is_written_used_and_still_finds_the_lesion(tmp_path, examples, cli):
    folder, output = tmp_path / "films", tmp_path / "caries-cnn"
    (folder / "images").mkdir(parents=True)
    shutil.copy(examples / "periapical.png", folder / "images")
    (folder / "boxes.csv").write_text("image,label,x0,y0,x1,y1\nperiapical.png,deep caries," + str(BOX)[1:-1])
    (folder / "index.csv").write_text("image,split\nperiapical.png,train")
    assert cli("train", "caries-cnn", folder, "--steps", 3, "--output", output).code == 0
    shipped = dss.analyze(examples / "periapical.png")
    with models_from(output):
        tuned = dss.analyze(examples / "periapical.png")
    assert (
        tuned.provenance["caries-cnn"]["models"]["film.tflite"]
        != shipped.provenance["caries-cnn"]["models"]["film.tflite"]
    )
    (lesion,) = [mark.finding for mark in tuned.marks if mark.finding.kind == "caries"]
    assert box_iou(lesion.box, BOX) > 0.3


@pytest.fixture
def panoramics(shared, tmp_path):
    source = shared / "data" / "teeth-panoramic"
    for part, name in (("images", "p002.jpg"), ("masks", "p002.png")):
        (tmp_path / part).mkdir()
        shutil.copy(source / part / name, tmp_path / part)
    return read_films(tmp_path)


def test_the_numbering_network_learns_from_a_mask(panoramics, tmp_path):
    torch.manual_seed(0)
    network = NumberingNetwork()
    loss = numbering.objective(network, [numbering.mouth(panoramics[0])])
    before = loss(np.random.default_rng(0)).item()
    fit(network, loss, 6, tmp_path / "numbering.pt")
    assert loss(np.random.default_rng(0)).item() < before
    assert network(torch.zeros(1, 1, *SHAPE))[1].shape == (1, 32, SHAPE[0] // 4, SHAPE[1] // 4)


def test_the_film_network_learns_from_a_panoramic(panoramics, tmp_path):
    torch.manual_seed(0)
    (film,), network = recipe.with_added_labels(panoramics), FilmNetwork()
    example = recipe.film_example(film, dss.TFLiteModel(SHIPPED / "teeth.tflite"))
    assert len(example.teeth) == len(np.unique(Image.open(film.mask))) - 1
    labelled = example.targets[..., Map.CARIES].copy()
    recipe.distil(example, np.full((9, 9), 20, np.uint8))
    assert 10 <= example.targets[..., Map.CARIES][labelled == 0].mean() <= 20
    loss = recipe.objective(network, recipe.TileSampler([example]))
    before = loss(np.random.default_rng(0)).item()
    fit(network, loss, 4, tmp_path / "film.pt", 1e-3)
    assert loss(np.random.default_rng(0)).item() < before
