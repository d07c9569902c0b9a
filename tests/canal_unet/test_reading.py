import gc
import weakref
from dataclasses import replace

import nibabel
import numpy as np
import pytest

import dss_canal_unet
from dss import Abstain, Scan, ToothSections, read_scan
from dss_canal_unet.tracing import schneider_angle
from dss_training.cbct.scans import as_scan, find_teeth
from dss_training.cbct.scenes import tooth_truth
from dss_training.phantom import LABELS, make_tooth, render_cbct, render_jaw

VOXEL = 0.15


def render(kind="upper_molar", setting="air", field=None, **anatomy):
    tooth = make_tooth(11, kind, fused=False, **anatomy)
    return render_cbct(tooth, 11, voxel=VOXEL, setting=setting, field=field, blur=0.14, noise=0.025, streaks=0.2)


def scan_of(pixels, **fields):
    return Scan(np.ascontiguousarray(pixels, np.float32), "cbct", **{"spacing": (VOXEL,) * 3} | fields)


def read(scan):
    return dss_canal_unet.dss_analyze(scan, find_teeth(scan))


def canals_of(reading):
    return {each.details["name"]: each.details for each in reading.findings if each.kind == "canal"}


def dice(found, truth):
    return 2 * ((found > 0) & (truth > 0)).sum() / ((found > 0).sum() + (truth > 0).sum())


@pytest.fixture(scope="module")
def molar():
    return render(setting="bone", vertucci="IV", mb2_width=0.28)


def test_mb2_is_found_measured_and_drawn(molar):
    reading = read(scan_of(molar.pixels))
    mb2 = reading.findings[-1]
    assert (mb2.kind, mb2.within.kind, list(canals_of(reading))) == ("mb2_canal", "tooth", ["MB1", "MB2", "DB", "P"])
    assert mb2.probability > 0.9
    assert mb2.details["canals_per_root"] == {"MB": 2, "DB": 1, "P": 1}
    assert mb2.details["filled"] is False
    x, y, z = mb2.details["orifice"]
    first, second = (np.argwhere(molar.canals[z] == LABELS[name]).mean(axis=0) for name in ("MB1", "MB2"))
    assert np.linalg.norm(second - (y, x)) * VOXEL < 0.4
    assert mb2.details["mb1_mb2_mm"] == pytest.approx(np.linalg.norm(first - second) * VOXEL, abs=0.3)
    assert "palatal to MB1" in mb2.note
    assert dice(reading.mask, molar.canals) > 0.85
    assert dice(reading.mask == 2, molar.canals == LABELS["MB2"]) > 0.5
    assert (reading.picture == (255, 160, 0)).all(axis=-1).any()


def test_axis_order_grey_scale_and_uneven_voxels_do_not_matter(molar):
    def stored(values):
        return values[::-2, :, ::-1].transpose(2, 1, 0)

    reading = read(scan_of(0.3 + 0.1 * stored(molar.pixels), spacing=(VOXEL, VOXEL, 2 * VOXEL)))
    assert reading.findings[-1].probability > 0.9
    assert dice(reading.mask, stored(molar.canals)) > 0.85


def test_sections_are_kept_for_their_own_scan_only_and_no_longer_than_the_tooth(molar):
    scan = scan_of(molar.pixels)
    teeth = find_teeth(scan)
    first, again, other = (ToothSections.of(each, teeth) for each in (scan, scan, scan_of(molar.pixels**2)))
    assert again.frame is first.frame and np.array_equal(again.image, first.image)
    assert not np.allclose(other.image, first.image)
    frame = weakref.ref(other.frame)
    del teeth, first, again, other
    gc.collect()
    assert frame() is None


def test_a_molar_without_mb2_is_listed_with_a_low_probability():
    reading = read(scan_of(render(mb2=False).pixels))
    mb2 = reading.findings[-1]
    assert mb2.probability < 0.3
    assert mb2.details["canals"] == 3 and mb2.details["mb1_mb2_mm"] is None
    assert reading.mask.max() == 1


@pytest.mark.parametrize(("vertucci", "joins"), [("II", True), ("IV", False)])
def test_whether_mb2_joins_mb1(vertucci, joins):
    tooth = make_tooth(5, "upper_molar", fused=False, vertucci=vertucci, mb2_width=0.3)
    volume = render_cbct(tooth, voxel=VOXEL, setting="air", blur=0.14)
    assert read(scan_of(volume.pixels)).findings[-1].details["joins"] is joins


@pytest.mark.parametrize("height", [-5.5, -4])
def test_roots_without_their_crown_are_one_tooth(height):
    volume = render(vertucci="IV", mb2_width=0.28)
    pixels = volume.pixels.copy()
    pixels[int(volume.locate((0, 0, height))[2]) :] = np.median(pixels[0])
    assert read(scan_of(pixels)).findings[-1].probability > 0.9


def test_an_mb2_that_is_filled_is_told_from_a_missed_one():
    teeth = [make_tooth(seed, "upper_molar", vertucci="IV", mb2_width=0.28, root_filled=True) for seed in range(9)]
    for filled in (True, False):
        tooth = next(tooth for tooth in teeth if ("MB2" in tooth.filled_canals) == filled)
        volume = render_cbct(tooth, voxel=VOXEL, setting="air", blur=0.14, streaks=0.2)
        assert read(scan_of(volume.pixels)).findings[-1].details["filled"] is filled


@pytest.mark.parametrize(("kind", "vertucci"), [("premolar", "I"), ("lower_molar", "IV")])
def test_other_teeth_get_their_canals_and_no_mb2_answer(kind, vertucci):
    volume = render(kind, vertucci=vertucci)
    reading = read(scan_of(volume.pixels))
    assert [finding.kind for finding in reading.findings] == ["canal"] * len(volume.tooth.canals)
    assert reading.not_assessed == ("mb2_canal",)
    assert dice(reading.mask, volume.canals) > 0.85


def test_the_tooth_number_can_rule_out_an_upper_molar(molar):
    assert "no MB2 answer, as tooth 36" in read(scan_of(molar.pixels, tooth="36")).findings[-1].note


@pytest.mark.parametrize(
    ("fdi", "kind", "names"),
    [
        ("16", "upper_molar", {"MB1", "MB2", "DB", "P"}),
        ("26", "upper_molar", {"MB1", "MB2", "DB", "P"}),
        ("46", "lower_molar", {"MB", "ML", "D"}),
    ],
)
def test_in_a_jaw_each_canal_is_named_and_measured(fdi, kind, names):
    tooth = make_tooth(11, kind, fused=False, vertucci="IV", mb2_width=0.35)
    jaw = render_jaw(2_000_002, voxel=0.2, field=(32, 26, 26), centre=fdi, tooth=tooth, treated=0, noise=0.025)
    (scanned,) = (each for each in jaw.teeth if each.fdi == fdi)
    found, truth = canals_of(read(as_scan(jaw, scanned))), tooth_truth(scanned).canals
    assert names <= set(found) | {"D"} and len(found) == len(truth)
    for name in names & set(found):
        path = truth[name]
        assert np.linalg.norm(found[name]["orifice"] - scanned.locate(path[-1])) * jaw.voxel < 1.5
        length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
        # This ML runs 1.8 mm sideways in its last 0.7 mm, where the scan does not show it.
        assert found[name]["length_mm"] == pytest.approx(length, abs=2 if name == "ML" else 1.5)
        apex = np.linalg.solve(scanned.to_voxels[:, :3], found[name]["apex"] - scanned.to_voxels[:, 3])
        assert apex[2] == pytest.approx(path[0, 2], abs=1)
        assert found[name]["curvature_deg"] == pytest.approx(schneider_angle(path), abs=10)


def in_jaw(fdi, kind, vertucci="IV"):
    tooth = make_tooth(11, kind, fused=False, vertucci=vertucci)
    jaw = render_jaw(2_000_002, voxel=0.25, field=(32, 26, 26), centre=fdi, tooth=tooth, treated=0, noise=0.025)
    (scanned,) = (each for each in jaw.teeth if each.fdi == fdi)
    return as_scan(jaw, scanned), scanned


def with_header(scan, signs):
    return replace(scan, grid=replace(scan.grid, affine=np.diag([*signs, 1]) @ scan.grid.affine))


def test_a_header_with_front_and_back_reversed_does_not_swap_the_buccal_roots():
    scan, scanned = in_jaw("16", "upper_molar")
    found, truth = canals_of(read(with_header(scan, (-1, -1, 1)))), tooth_truth(scanned).canals
    assert np.linalg.norm(found["DB"]["orifice"] - scanned.locate(truth["DB"][-1])) * 0.25 < 1.5


def test_a_lower_molar_gets_no_mb2_answer_when_the_header_has_it_upside_down():
    scan = with_header(in_jaw("46", "lower_molar")[0], (-1, 1, -1))
    (tooth,) = find_teeth(scan)
    tooth = replace(tooth, details={**tooth.details, "jaw": "upper", "tooth_type": "molar"})
    assert dss_canal_unet.dss_analyze(scan, [tooth]).not_assessed == ("mb2_canal",)


def test_strong_noise_makes_no_canals():
    scan, _ = in_jaw("13", "canine", "I")
    noise = np.random.default_rng(0).normal(0, 0.08, scan.pixels.shape).astype(np.float32)
    assert list(canals_of(read(replace(scan, pixels=scan.pixels + noise)))) == ["single"]


def test_roots_that_the_scan_cuts_at_a_slant_have_no_length(shared):
    scan = read_scan(shared / "data/cbct-jaw/right-side.nii.gz", at=(50, 143, 147))
    pixels = scan.pixels[:185]
    found = canals_of(read(replace(scan, pixels=pixels, grid=replace(scan.grid, shape=pixels.shape))))
    assert {canal["length_mm"] for canal in found.values()} == {None}
    assert found["ML"]["curvature_deg"] < 30


@pytest.mark.parametrize("degrees", [0, 10, 25, 40])
def test_curvature_is_the_angle_of_the_bend(degrees):
    steps = np.array([[np.cos(np.radians(degrees)), 0, np.sin(np.radians(degrees))]] * 16 + [[1, 0, 0]] * 28) / 4
    assert schneider_angle(steps.cumsum(axis=0)) == pytest.approx(degrees, abs=0.1)


def test_a_canal_whose_apex_is_cut_off_has_no_length():
    volume = render("premolar", vertucci="I")
    (canal,) = read(scan_of(volume.pixels[35:])).findings
    assert canal.details["length_mm"] is None and "outside the scan" in canal.note


@pytest.mark.parametrize(
    ("scan", "reason"),
    [
        (scan_of(np.zeros((60, 60, 60))), "no tooth"),
        (scan_of(np.linalg.norm(np.indices((90, 90, 90)) - 45, axis=0) < 35), "no tooth|no canal"),
        (scan_of(np.zeros((60, 60, 60)), spacing=(0.4,) * 3), "0.4 mm are too coarse"),
        (scan_of(np.zeros((60, 60)), spacing=(0.1, 0.1)), "not one slice"),
    ],
)
def test_it_abstains_with_the_cause(scan, reason):
    with pytest.raises(Abstain, match=reason):
        read(scan)


def test_a_real_upper_molar(shared):
    name = "201307231416.nii.gz"
    reading = read(read_scan(shared / "data/cbct-teeth/images" / name))
    truth = nibabel.load(shared / "data/cbct-teeth/masks" / name).get_fdata().T
    marked = truth.any(axis=(1, 2))
    assert dice(reading.mask[marked], truth[marked]) > 0.8
    assert reading.findings[-1].kind == "mb2_canal"
