import csv
import json
import subprocess
import sys
from dataclasses import replace

import nibabel
import numpy as np
import pytest
from PIL import Image, ImageDraw
from skimage import data, exposure

from dss import Abstain, Diagnoser, InputError, Scan, analyze, read_scan
from dss.reports.analysis_text import analysis_text
from dss_caries_cnn import dss_analyze, dss_describe, dss_recognize
from dss_caries_cnn.layout import find_films
from dss_training.caries_cnn import evaluate
from dss_training.caries_cnn.labels import with_added_labels
from dss_training.films import read_films
from dss_training.metrics import auc, box_iou
from dss_training.phantom import make_tooth, render_film

LESIONS = ("caries", "apical_lesion")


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
def test_the_lesion_is_found_in_every_quarter_turn(film, turns):
    (upright,), (turned,) = of("caries", film), of("caries", scan_of(np.rot90(film.pixels, turns)))
    assert turned.probability == pytest.approx(upright.probability, abs=0.2)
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


def test_slices_of_a_real_cbct_saved_as_pictures_are_refused(shared):
    volume = np.asarray(nibabel.load(shared / "data" / "cbct-jaw" / "right-side.nii.gz").dataobj, np.float32)
    slices = [volume.take(int(share * volume.shape[axis]), axis).T for axis in (1, 2) for share in (0.2, 0.4, 0.5)]
    assert {dss_recognize(scan_of(np.kron(each / each.max(), np.ones((2, 2))))) for each in slices} == {None}


def test_a_thumbnail_or_a_wrongly_named_film_is_refused(film):
    with pytest.raises(Abstain):
        dss_analyze(scan_of(film.pixels[::8, ::8]))
    with pytest.raises(Abstain, match="stated to be a panoramic but looks like an intra-oral film"):
        dss_analyze(replace(film, modality="panoramic"))


def lesions(scan):
    return [(found.kind, found.box) for found in dss_analyze(scan).findings if found.kind in LESIONS]


def test_a_negative_is_read_as_its_positive(film):
    ((_, box),) = lesions(scan_of(1 - film.pixels))
    assert box_iou(box, lesions(film)[0][1]) > 0.8


@pytest.mark.parametrize("name", ["066.jpg", "103.jpg"])
def test_a_real_negative_is_read_as_its_positive(shared, name):
    scan = read_scan(shared / "data" / "caries-periapical" / "images" / name)
    negative, positive = lesions(scan_of(1 - scan.pixels)), lesions(scan)
    assert len(negative) == len(positive)
    assert all(box_iou(first[1], second[1]) > 0.7 for first, second in zip(negative, positive, strict=True))


@pytest.mark.parametrize("axes", [0, 1, (0, 1)])
def test_a_flipped_periapical_gives_the_same_lesions(film, axes):
    usual, flipped = (
        [lesion.probability for lesion in of("caries", scan)] for scan in (film, scan_of(np.flip(film.pixels, axes)))
    )
    assert usual and flipped == pytest.approx(usual, abs=0.005)


def test_a_stated_bitewing_has_no_apex(film):
    reading = dss_analyze(replace(film, modality="bitewing"))
    assert reading.not_assessed == ("apical_lesion",)
    assert "caries" in {finding.kind for finding in reading.findings}


def test_an_apex_that_the_film_cuts_off_is_not_assessed(film):
    (whole,), (cut,) = of("caries", film), of("caries", scan_of(film.pixels[: len(film.pixels) * 3 // 5]))
    assert "not_assessed" not in whole.within.details
    assert cut.within.details["not_assessed"] == ["apical_lesion"]


def test_each_film_of_a_mount_is_read_by_itself(film):
    height, width = film.pixels.shape
    films = [[film.pixels, film.pixels[:, ::-1]], [film.pixels[::-1], film.pixels]]
    found = of("caries", scan_of(np.block([[np.pad(each, 30) for each in row] for row in films])))
    assert [lesion.within.details["part"] for lesion in found] == [1, 2, 3, 4]
    corner = [width + 90, height + 90]
    assert found[3].within.details["film_box"] == pytest.approx([*corner, 2 * width + 90, 2 * height + 90], abs=2)
    assert box_iou(found[3].box, np.add(of("caries", film)[0].box, corner * 2)) > 0.9


def test_a_screenshot_is_cropped_to_its_film(film):
    height, width = film.pixels.shape
    screen = Image.new("L", (width + 900, height + 400), 40)
    pen = ImageDraw.Draw(screen)
    pen.rectangle((0, 0, screen.width, 70), 225)
    pen.rectangle((0, 70, 260, screen.height), 200)
    pen.text((10, 20), "File   Edit   View   Patient   Tools   Help", 0, font_size=22)
    pen.text((10, 100), "Series 12  02.03\n" * 22, 0, font_size=22)
    pen.text((420, 170), "Zoom 100%", 255, font_size=18)
    pixels = np.asarray(screen) / 255
    pixels[200 : 200 + height, 420 : 420 + width] = film.pixels
    (lesion,) = of("caries", scan_of(pixels))
    assert lesion.within.details["film_box"] == pytest.approx([420, 200, 420 + width, 200 + height], abs=3)


@pytest.mark.parametrize("light", [0.3, 1])
def test_a_film_photographed_on_a_light_box_is_cropped_to_the_film(film, light):
    height, width = film.pixels.shape
    photo, (x, y) = Image.new("F", (3 * width, 2 * height), -1), (width // 3, height // 3)
    photo.paste(Image.fromarray(film.pixels).rotate(3, fillcolor=-1), (x, y))
    down, across = np.mgrid[-1 : 1 : photo.height * 1j, -1 : 1 : photo.width * 1j]
    pixels = np.where(np.asarray(photo) < 0, light, photo) * (1 - 0.15 * (down**2 + across**2))
    (lesion,) = of("caries", scan_of(pixels + np.random.default_rng(0).normal(0, 0.01, pixels.shape)))
    assert box_iou(lesion.within.details["film_box"], [x, y, x + width, y + height]) > 0.9
    assert box_iou(lesion.box, np.add(of("caries", film)[0].box, [x, y] * 2)) > 0.4


@pytest.mark.parametrize("name", ["e084.jpg", "e085.jpg", "e118.jpg"])
def test_a_tooth_in_smooth_bone_is_not_taken_for_a_film_on_a_light_box(shared, name):
    (box,) = find_films(read_scan(shared / "data" / "endo-periapical" / "images" / name).pixels)
    assert box_iou(box, [0, 0, 640, 640]) > 0.9


def test_caries_fcm_measures_the_marked_lesion_and_marks_none_itself(film):
    marks = analyze(film).marks
    (lesion,) = [mark for mark in marks if mark.finding.kind == "caries"]
    assert {mark.plugin for mark in marks} == {"caries-cnn"}
    assert lesion.measured_by == ("caries-fcm",)
    assert lesion.finding.details["stage"] == "D3"
    assert f"{lesion.finding.details['depth_mm']:.1f} mm" in lesion.finding.note


def test_a_panoramic_is_read_without_the_heavy_libraries(panoramic, tmp_path):
    Image.fromarray((panoramic[0].pixels * 255).astype(np.uint8)).save(path := tmp_path / "film.jpg")
    heavy = {"scipy", "numba", "skimage", "sklearn", "matplotlib", "cv2"}
    code = f"import dss, sys; assert dss.analyze(sys.argv[1]).marks; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code, path], check=True)


@pytest.fixture(scope="module")
def labelled(shared):
    """The real periapicals of the validation split, with what the plugin finds."""
    films = with_added_labels(read_films(shared / "data" / "endo-periapical"))
    return [evaluate.analyze(film) for film in films if film.split == "val" and not film.panoramic]


def test_real_periapicals_show_their_apical_lesions_and_root_fillings(labelled):
    assert {result.modality for result in labelled} == {"periapical"}
    clear = [result for result in labelled if result.film.of("apical_lesion") or not result.film.of("apical_doubt")]
    for kind, least in (("apical_lesion", 0.75), ("root_filling", 0.9)):
        assert auc([bool(r.film.of(kind)) for r in clear], [r.score(kind) for r in clear]) > least
    found = [lesion for result in labelled for lesion in result.of("apical_lesion")]
    assert all(lesion.within and 1 <= lesion.details["size_mm"] < 25 for lesion in found)
    assert all(lesion.details["size_approximate"] for lesion in found)


def test_the_jaw_of_most_real_periapicals_is_told_and_never_wrongly(labelled):
    jaws = [({tooth.details.get("jaw") for tooth in result.of("tooth")}, result.film.notes) for result in labelled]
    jaws = [(said, notes) for said, notes in jaws if notes & {"upper", "lower"}]
    assert all(said - {None} <= notes for said, notes in jaws)
    assert np.mean([bool(said & notes) for said, notes in jaws]) > 0.8


@pytest.mark.parametrize(("name", "wrong"), [("e042.jpg", "upper"), ("e097.jpg", "upper")])
def test_the_way_up_does_not_decide_the_jaw_where_the_anatomy_is_unclear(shared, name, wrong):
    pixels = read_scan(shared / "data" / "endo-periapical" / "images" / name).pixels
    teeth = of("tooth", scan_of(pixels[::-1, ::-1]))
    assert teeth and all(tooth.details.get("jaw") != wrong for tooth in teeth)


@pytest.mark.parametrize(("tooth", "used"), [("FDI 36", True), ("FDI 26", False)])
def test_a_periapical_of_the_other_jaw_is_kept_out(examples, tooth, used):
    report = Diagnoser().diagnose({"tooth": tooth, "cold": "normal"}, image=examples / "periapical.png").report
    assert any(finding.used for finding in report.findings if finding.kind == "caries") == used


@pytest.mark.parametrize(("noise", "assessed"), [(0.03, True), (0.15, False)])
def test_a_very_grainy_panoramic_keeps_its_numbers_but_is_not_cleared_of_caries(shared, noise, assessed):
    scan = read_scan(shared / "data" / "caries-panoramic" / "images" / "p141.jpg")
    grain = np.random.default_rng(0).normal(0, noise, scan.pixels.shape)
    analysis = analyze(scan_of((scan.pixels + grain).clip(0, 1)))
    report = Diagnoser().diagnose({"tooth": "FDI 28", "cold": "normal"}, image=analysis).report
    assert any(found.used and found.kind == "caries" for found in report.findings) == assessed
    assert ("caries" not in report.not_assessed) == assessed
    assert ("too grainy" not in analysis_text("film", analysis)) == assessed
    assert "28" in {tooth.tooth for tooth in analysis.teeth}


def test_a_part_of_a_panoramic_is_no_bitewing(panoramic):
    part = scan_of(panoramic[0].pixels[250:900, 500:1050])
    assert dss_recognize(part) == "panoramic"
    assert np.mean(["not_assessed" not in tooth.details for tooth in of("tooth", part)]) > 0.6


def test_a_panoramic_never_says_that_a_root_filling_reaches_the_apex(shared):
    fillings = of("root_filling", read_scan(shared / "data" / "teeth-panoramic" / "images" / "p171.jpg"))
    assert fillings and all(filling.details.get("short") is not False for filling in fillings)


def test_the_crown_on_an_implant_is_no_tooth(shared):
    scan = read_scan(shared / "data" / "teeth-panoramic" / "images" / "p242.jpg")
    assert len(of("implant", scan)) >= 9
    assert sum(tooth.details.get("jaw") != "lower" for tooth in of("tooth", scan)) <= 4


@pytest.mark.parametrize("name", ["p014.jpg", "p021.jpg"])
def test_a_mirrored_panoramic_that_says_so_gives_the_same_findings(shared, name):
    pixels = read_scan(shared / "data" / "caries-panoramic" / "images" / name).pixels
    usual, mirrored = (
        [(found.kind, found.tooth, found.probability) for found in dss_analyze(scan).findings]
        for scan in (scan_of(pixels), scan_of(pixels[:, ::-1], mirrored=True))
    )
    assert mirrored == usual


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


@pytest.mark.parametrize(("name", "numbers"), [("p012", {22, 23, 32, 33}), ("p075", {13, 43}), ("p134", {34, 35})])
def test_teeth_that_overlap_keep_their_own_numbers(shared, name, numbers):
    folder = shared / "data" / "teeth-panoramic"
    mask = np.asarray(Image.open(folder / "masks" / f"{name}.png"))
    pairs = numbers_at(read_scan(folder / "images" / f"{name}.jpg"), mask)
    assert numbers <= {given for given, true in pairs if given == true}


@pytest.mark.parametrize(("name", "drifted"), [("p171", {"17", "18"}), ("p196", {"26"})])
def test_a_molar_that_drifted_into_a_gap_gets_no_wrong_number(shared, name, drifted):
    folder = shared / "data" / "teeth-panoramic"
    mask = np.asarray(Image.open(folder / "masks" / f"{name}.png"))
    scan = read_scan(folder / "images" / f"{name}.jpg")
    molars = [pair for pair in numbers_at(scan, mask) if pair[0] % 10 > 5]
    assert molars and all(given == true for given, true in molars)
    assert drifted.isdisjoint(gap.tooth for gap in of("missing_tooth", scan))


@pytest.mark.parametrize("name", ["p062.jpg", "p351.jpg"])
def test_a_childs_primary_teeth_get_no_permanent_numbers(shared, name):
    numbers = {tooth.tooth for tooth in of("tooth", read_scan(shared / "data" / "teeth-panoramic" / "images" / name))}
    assert {"16", "26", "36", "46"} <= numbers
    assert not {number for number in numbers if number and number[1] in "345"}


@pytest.mark.parametrize("seed", range(10))
def test_mirroring_padding_or_cropping_never_moves_a_finding_to_another_tooth(shared, seed):
    rng = np.random.default_rng(seed)
    pixels = read_scan(shared / "data" / "caries-panoramic" / "images" / ("p014.jpg", "p021.jpg")[seed % 2]).pixels
    height, width = pixels.shape
    left, top, right, bottom = (
        rng.uniform(0, [0.5, 0.3, 0.3, 0.3]) * (rng.random(4) < 0.6) * ([width, height] * 2)
    ).astype(int)
    pad, mirrored = rng.integers(0, 400, (2, 2)) * (rng.random() < 0.5), rng.random() < 0.5
    changed = np.pad(pixels[top : height - bottom, left : width - right], pad, constant_values=rng.integers(2))
    before = [found for found in dss_analyze(scan_of(pixels)).findings if found.tooth]
    for found in dss_analyze(scan_of(changed[:, ::-1] if mirrored else changed, mirrored=mirrored)).findings:
        if found.tooth and found.kind != "missing_tooth":
            x0, y0, x1, y1 = found.box
            x0, x1 = (changed.shape[1] - x1, changed.shape[1] - x0) if mirrored else (x0, x1)
            box = np.add([x0, y0, x1, y1], [left - pad[1, 0], top - pad[0, 0]] * 2)
            same = {other.tooth for other in before if other.kind == found.kind and box_iou(box, other.box) > 0.5}
            assert found.tooth in same or not same


def test_an_upside_down_panoramic_gets_no_wrong_numbers(panoramic):
    with pytest.raises(Abstain):
        dss_analyze(scan_of(panoramic[0].pixels[::-1, ::-1]))


@pytest.mark.parametrize("turns", [1, 3])
def test_a_panoramic_on_its_side_is_declined(panoramic, turns):
    with pytest.raises(Abstain, match="on its side"):
        dss_analyze(scan_of(np.rot90(panoramic[0].pixels, turns)))


def test_a_clinics_calibration_is_used_and_a_newer_format_is_refused(film, tmp_path, monkeypatch):
    monkeypatch.setenv("DSS_MODELS", str(tmp_path))
    own = tmp_path / "caries-cnn" / "calibration.json"
    own.parent.mkdir()
    own.write_text(json.dumps({"format": 1, "lesion": [1, 0, 0, 0], "deep": [0, 0, 0]}))
    assert own in dss_describe().models
    assert {lesion.details["deep"] for lesion in of("caries", film)} == {0.5}

    monkeypatch.setenv("DSS_MODELS", str(tmp_path / "newer"))
    (tmp_path / "newer" / "caries-cnn").mkdir(parents=True)
    (tmp_path / "newer" / "caries-cnn" / own.name).write_text('{"format": 3}')
    with pytest.raises(InputError, match="format 3"):
        dss_analyze(film)
