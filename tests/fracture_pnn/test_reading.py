import json
from dataclasses import replace
from functools import cache

import nibabel
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.special import ndtr

from dss import Abstain, Grid, Scan, diagnose, read_scan
from dss_fracture_pnn import dss_analyze
from dss_training.cbct.scans import as_scan, find_teeth
from dss_training.phantom import make_tooth, render_cbct, render_jaw

VOXEL = 0.15


@cache
def volume(width, setting="air", filled=False, kind="premolar", degrees=90):
    tooth = make_tooth(
        5_000_001, kind, root_filled=filled, crack_width=width, crack_degrees=degrees, crack_complete=True
    )
    return render_cbct(tooth, 1, voxel=VOXEL, setting=setting, turn=0, tilt=0, blur=0.16, streaks=0.3)


def scan_of(pixels, spacing=VOXEL, **more):
    return Scan(np.ascontiguousarray(pixels, np.float32), "cbct", spacing and (spacing,) * pixels.ndim, **more)


def read(scan):
    return dss_analyze(scan, find_teeth(scan))


def finding(pixels, spacing=VOXEL, **more):
    (found,) = read(scan_of(pixels, spacing, **more)).findings
    return found


def mid_root(scan):
    return scan.pixels[round(scan.locate((0, 0, scan.tooth.apex / 2))[2])]


def save_nifti(pixels, path):
    nibabel.save(nibabel.Nifti1Image(pixels.T, np.diag([VOXEL] * 3 + [1])), path)
    return path


@pytest.mark.parametrize(
    ("setting", "kind", "filled"),
    [("water", "premolar", True), ("bone", "premolar", False), ("air", "lower_molar", False)],
)
def test_a_crack_is_told_from_the_same_tooth_intact(setting, kind, filled):
    intact, cracked = (finding(volume(width, setting, filled, kind).pixels) for width in (0, 0.2))
    assert intact.probability < 0.5 < cracked.probability
    assert intact.note.startswith("no crack seen")


@pytest.mark.parametrize("degrees", [30, 140])
def test_the_line_lies_on_the_crack_and_runs_its_way(degrees):
    cracked = volume(0.2, degrees=degrees)
    found = finding(cracked.pixels)
    distance = ndimage.distance_transform_edt(~cracked.crack_mask) * VOXEL
    assert all(distance[round(z), round(y), round(x)] < 0.6 for x, y, z in found.details["line"])
    assert [list(point) for point in found.outline] == [point[:2] for point in found.details["line"]]
    assert abs((found.details["direction_degrees"] + degrees + 90) % 180 - 90) < 20  # The phantom's y points down.
    slices = np.flatnonzero(cracked.crack_mask.any(axis=(1, 2)))
    assert found.details["slices"] == pytest.approx([slices[0], slices[-1]], abs=3 / VOXEL)


@pytest.mark.parametrize(
    "change",
    [
        lambda pixels: 0.3 + 0.2 * pixels.transpose(1, 2, 0)[:, :, ::-1] ** 0.8,
        lambda pixels: ndimage.rotate(pixels, 40, (0, 2), order=1, cval=np.median(pixels)),
        lambda pixels: pixels[30:50],
    ],
    ids=["axes-and-greys", "tilted", "slab"],
)
def test_the_pose_and_grey_scale_do_not_matter(change):
    assert finding(change(volume(0).pixels)).probability < 0.5 < finding(change(volume(0.2).pixels)).probability


@pytest.mark.parametrize(("zoom", "spacing"), [(1, VOXEL), (1, None), (4, VOXEL / 4), (4, None)])
def test_one_slice_is_enough_with_or_without_its_spacing(zoom, spacing):
    intact, cracked = (finding(ndimage.zoom(mid_root(volume(width)), zoom), spacing) for width in (0, 0.2))
    assert intact.probability < 0.5 < cracked.probability
    assert "slices" not in cracked.details


def test_a_block_of_mounting_wax_is_taken_for_neither_dentine_nor_the_tooths_axis():
    def mounted(scan):
        density = np.pad(scan.density, ((0, 110), (25, 25), (25, 25)))
        density[-140:, 10:-10, 10:-10] = density[-140:, 10:-10, 10:-10].clip(0.3)
        return ndimage.rotate(density.clip(0, 1.5) + 0.1, 30, (0, 1), order=1)

    assert finding(mounted(volume(0))).probability < 0.5 < finding(mounted(volume(0.2))).probability


def test_a_gaping_fracture_is_not_taken_for_two_roots():
    assert finding(volume(0.75).pixels).probability > 0.5


def test_of_several_teeth_only_the_one_pointed_at_counts():
    intact, cracked = mid_root(volume(0)), mid_root(volume(0.2))
    pair, (height, width) = np.hstack([intact, intact, cracked]), intact.shape
    assert finding(pair, at=(width / 2, height / 2)).probability < 0.5
    assert finding(pair, at=(2.5 * width, height / 2)).probability > 0.5
    with pytest.raises(Abstain, match="--at"):
        finding(pair)


def test_in_a_jaw_a_crack_counts_only_for_its_own_tooth():
    cracked = make_tooth(5_000_001, "premolar", crack_width=0.3, crack_complete=True)
    jaw = render_jaw(2_000_003, voxel=0.2, field=(34, 30, 24), centre="45", tooth=cracked, treated=0, noise=0.03)
    for tooth in (tooth for tooth in jaw.teeth if tooth.fdi in ("44", "45", "46")):
        (found,) = read(as_scan(jaw, tooth)).findings
        assert (found.probability > 0.5) == (tooth.fdi == "45")
        assert all(found.within.mask[round(z), round(y), round(x)] for x, y, z in found.details["line"])


def test_places_are_in_the_whole_file():
    scan = scan_of(volume(0.2).pixels)
    plain, moved = (read(replace(scan, grid=Grid((900,) * 3, at, np.eye(4)))) for at in ((0, 0, 0), (5, 60, 700)))
    assert np.subtract(moved.findings[0].box, plain.findings[0].box).tolist() == pytest.approx([700, 60] * 2, abs=1)
    assert np.subtract(moved.findings[0].details["slices"], plain.findings[0].details["slices"]) == pytest.approx(
        [5, 5], abs=1
    )
    assert (plain.picture[..., 0] > plain.picture[..., 2]).any()


@pytest.mark.parametrize(
    "pixels",
    [
        np.zeros((100, 100)),
        np.zeros((40, 40, 40)),
        np.eye(3),
        np.random.default_rng(0).random((120, 120)),
        np.random.default_rng(0).random((60, 60, 60)),
        np.tile(np.linspace(0, 1, 120), (120, 1)),
        (np.indices((120, 120)) // 10).sum(axis=0) % 2,
    ],
    ids=["blank", "blank-volume", "tiny", "noise", "noise-volume", "ramp", "chessboard"],
)
@pytest.mark.parametrize("spacing", [VOXEL, None])
def test_what_is_no_tooth_gets_no_score(pixels, spacing):
    with pytest.raises(Abstain):
        finding(pixels, spacing)


def test_it_abstains_on_a_crown_a_lengthwise_slice_coarse_voxels_and_a_tooth_unlike_any_it_knows():
    scan = volume(0)
    with pytest.raises(Abstain, match="below the crown"):
        finding(scan.pixels[round(scan.locate((0, 0, 4))[2])])
    with pytest.raises(Abstain):
        finding(scan.pixels[:, scan.pixels.shape[1] // 2])
    with pytest.raises(Abstain, match="too coarse"):
        finding(scan.pixels[::4, ::4, ::4], 0.6)
    section = mid_root(scan)
    with pytest.raises(Abstain, match="unlike"):
        finding(section * (1 + 0.6 * np.sin(np.arange(len(section)) * 0.9)))


def test_the_command_lists_the_finding_as_simulated_and_draws_it(cli, tmp_path):
    path = save_nifti(volume(0.2).pixels, tmp_path / "tooth.nii")
    result = cli("analyze", path, "--plugin", "fracture-pnn", "--format", "json", "--overlay", tmp_path / "seen.png")
    _, found = json.loads(result.out)["findings"]
    assert (found["kind"], found["simulated"]) == ("root_fracture", True)
    assert found["probability"] > 0.5
    assert "simulated" in found["note"]
    assert Image.open(tmp_path / "seen.png").mode == "RGB"


def test_a_line_is_advised_on_but_raises_no_alert(tmp_path):
    report = diagnose(
        symptoms={"probing": "normal"}, image=save_nifti(volume(0.2).pixels, tmp_path / "t.nii")
    ).to_dict()
    assert not report["alerts"]
    assert "check_fracture_line" in {advice["id"] for advice in report["recommendations"]}


def test_real_teeth_pass_intact_and_fail_with_a_crack_drawn_in(shared):
    intact, cracked = [], []
    for i, path in enumerate(sorted((shared / "data/cbct-teeth/images").iterdir())):
        scan = read_scan(path)
        canals = np.asarray(nibabel.load(path.parents[1] / "masks" / path.name).dataobj).T > 0
        labels, _ = ndimage.label(canals[int(np.median(np.nonzero(canals)[0]))])
        centre, (y, x) = ndimage.center_of_mass(labels == 1), np.indices(labels.shape)
        across = ((y - centre[0]) * np.cos(i) + (x - centre[1]) * np.sin(i)) * 0.1
        crack = ndtr((across + 0.05) / 0.18) - ndtr((across - 0.05) / 0.18)
        teeth = find_teeth(scan)
        for answers, pixels in ((intact, scan.pixels), (cracked, scan.pixels * (1 - crack))):
            answers.append(dss_analyze(scan_of(pixels, 0.1), teeth).findings[0].probability)
    assert np.mean(np.array(intact) >= 0.5) <= 1 / 12
    assert np.mean(np.array(cracked)[:, None] > intact) >= 0.92
