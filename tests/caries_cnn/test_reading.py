import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from skimage import data, exposure

from dss import Abstain, InputError, Scan, read_scan
from dss_caries_cnn import dss_analyze, dss_describe, dss_recognize
from dss_training.metrics import box_iou
from dss_training.phantom import make_tooth, render_film


def of(kind, scan):
    return [finding for finding in dss_analyze(scan).findings if finding.kind == kind]


def scan_of(pixels, **known):
    return Scan(np.asarray(pixels, np.float32), **known)


@pytest.fixture(scope="module")
def film(examples):
    return read_scan(examples / "periapical.png", spacing=0.05)


@pytest.fixture(scope="module")
def panoramic(shared):
    """A film of the validation split and its tooth mask."""
    folder = shared / "data" / "teeth-panoramic"
    rows = csv.DictReader((folder / "index.csv").read_text().splitlines())
    name = next(row["image"] for row in rows if row["split"] == "val")
    return read_scan(folder / "images" / name), np.asarray(Image.open((folder / "masks" / name).with_suffix(".png")))


def test_the_example_has_one_deep_lesion_on_its_middle_tooth(film):
    assert dss_recognize(film) == "periapical"
    reading = dss_analyze(film)
    (lesion,) = [finding for finding in reading.findings if finding.kind == "caries"]
    assert lesion.probability > 0.5
    assert lesion.details["deep"] > 0.5
    assert 2 < lesion.details["depth_mm"] < 5
    x0, _, x1, _ = lesion.within.box
    assert x0 < film.pixels.shape[1] / 2 < x1
    assert lesion.tooth is None
    hottest = np.unravel_index(reading.heat.argmax(), reading.heat.shape) * np.divide(
        film.pixels.shape, reading.heat.shape
    )
    assert lesion.box[0] < hottest[1] < lesion.box[2]
    assert lesion.box[1] < hottest[0] < lesion.box[3]


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_quarter_turn_changes_nothing(film, turns):
    (upright,), (turned,) = of("caries", film), of("caries", scan_of(np.rot90(film.pixels, turns)))
    assert turned.probability == pytest.approx(upright.probability, abs=0.01)
    assert "depth_mm" not in turned.details


@pytest.mark.parametrize(("zoom", "border"), [(0.4, 0), (3, 0), (1, 300)])
def test_boxes_are_in_the_pixels_of_the_file_at_any_size_and_within_a_border(film, zoom, border):
    size = [round(side * zoom) for side in film.pixels.shape[::-1]]
    pixels = np.pad(np.asarray(Image.fromarray(film.pixels).resize(size)), border, constant_values=1)
    (original,), (found,) = of("caries", film), of("caries", scan_of(pixels))
    assert box_iou(np.array(original.box) * zoom + border, found.box) > 0.7


def test_sound_teeth_get_no_lesion_and_a_filling_is_linked_to_its_tooth():
    teeth = [make_tooth(1, "premolar"), make_tooth(2, "lower_molar", filling="occlusal"), make_tooth(3, "lower_molar")]
    film = render_film(1, teeth=teeth, upper=False, spacing=0.14)
    assert of("caries", scan_of(film.pixels)) == []
    (filling,) = of("restoration", scan_of(film.pixels))
    assert box_iou(filling.within.box, film.teeth[1].box) > 0.7


def test_a_bitewing_is_recognised():
    assert dss_recognize(scan_of(render_film(2, "bitewing", spacing=0.14).pixels)) == "bitewing"


def letter():
    page = Image.new("L", (850, 1100), 255)
    ImageDraw.Draw(page).text((80, 80), "Dear colleague, please see this patient.\n" * 25, font_size=24)
    return np.asarray(page) / 255


NOT_DENTAL = {
    "blank": lambda: np.zeros((600, 800)),
    "one pixel": lambda: np.ones((1, 1)),
    "a line": lambda: np.linspace(0, 1, 5000)[None],
    "noise": lambda: np.random.default_rng(0).random((500, 1000)),
    "ramp": lambda: np.tile(np.linspace(0, 1, 800), (600, 1)),
    "letter": letter,
    "coins": lambda: data.coins() / 255,
    "moon": lambda: data.moon() / 255,
    "head CT": data.shepp_logan_phantom,
}


@pytest.mark.parametrize("name", NOT_DENTAL)
@pytest.mark.parametrize("modality", ["unknown", "periapical", "panoramic"])
def test_other_images_are_refused_whatever_they_are_called(name, modality):
    scan = scan_of(NOT_DENTAL[name](), modality=modality)
    assert dss_recognize(scan) is None
    with pytest.raises(Abstain, match="does not look like"):
        dss_analyze(scan)


def test_a_thumbnail_or_a_wrongly_named_film_is_refused(film):
    with pytest.raises(Abstain):
        dss_analyze(scan_of(film.pixels[::8, ::8]))
    with pytest.raises(Abstain, match="stated to be a panoramic but looks like a periapical"):
        dss_analyze(replace(film, modality="panoramic"))


def test_a_negative_is_refused(film):
    with pytest.raises(Abstain):
        dss_analyze(scan_of(1 - film.pixels))


def numbers_at(scan, mask):
    """Each numbered tooth, with the number that the mask has at its centre."""
    teeth = [tooth for tooth in of("tooth", scan) if tooth.tooth]
    return [(int(t.tooth), mask[tuple(np.mean(t.outline, 0).astype(int)[::-1])]) for t in teeth]


@pytest.mark.parametrize("change", ["none", "cropped", "squeezed", "equalised", "mirrored"])
def test_the_teeth_of_a_real_panoramic_are_numbered(panoramic, change):
    scan, mask = panoramic
    if change == "cropped":
        scan, mask = scan_of(scan.pixels[180:930, 250:1800]), mask[180:930, 250:1800]
    elif change == "squeezed":
        scan, mask = scan_of(scan.pixels[:, ::2]), mask[:, ::2]
    elif change == "equalised":
        scan = scan_of(exposure.equalize_adapthist(scan.pixels))
    elif change == "mirrored":
        scan, mask = scan_of(scan.pixels[:, ::-1], mirrored=True), mask[:, ::-1]
    assert dss_recognize(scan) == "panoramic"
    pairs = numbers_at(scan, mask)
    assert len({given for given, _ in pairs}) == len(pairs)
    assert sum(given == true for given, true in pairs) >= 0.8 * (len(np.unique(mask)) - 1)


def test_an_upside_down_panoramic_gets_no_wrong_numbers(panoramic):
    with pytest.raises(Abstain):
        dss_analyze(scan_of(panoramic[0].pixels[::-1, ::-1]))


def test_a_clinics_calibration_is_used_and_a_newer_format_is_refused(film, tmp_path, monkeypatch):
    monkeypatch.setenv("DSS_MODELS", str(tmp_path))
    own = tmp_path / "caries-cnn" / "calibration.json"
    own.parent.mkdir()
    own.write_text(json.dumps({"format": 1, "lesion": [1, 0, 0, 0], "deep": [0, 0, 0]}))
    assert own in dss_describe().models
    assert {lesion.details["deep"] for lesion in of("caries", film)} == {0.5}

    monkeypatch.setenv("DSS_MODELS", str(tmp_path / "newer"))
    (tmp_path / "newer" / "caries-cnn").mkdir(parents=True)
    (tmp_path / "newer" / "caries-cnn" / own.name).write_text('{"format": 2}')
    with pytest.raises(InputError, match="format 2"):
        dss_analyze(film)
