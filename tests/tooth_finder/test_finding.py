import csv
import json
from dataclasses import replace

import nibabel
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from dss import Abstain, Grid, Host, Scan, read_scan
from dss_tooth_finder import dss_analyze
from dss_tooth_finder.search import SHRUNK_STEP, ShrunkScan
from dss_training.cbct.scans import as_scan
from dss_training.phantom import render_jaw


@pytest.fixture(scope="module")
def jaw():
    return render_jaw(2_000_001, voxel=0.3, field=(52, 44, 36), centre="15", treated=0.2, noise=0.04)


def tooth_of(jaw, fdi):
    index = [tooth.fdi for tooth in jaw.teeth].index(fdi)
    return jaw.teeth[index], jaw.numbers == index + 1


def dice(found, truth):
    return 2 * (found & truth).sum() / (found.sum() + truth.sum())


@pytest.mark.parametrize(("fdi", "kind"), [("16", "molar"), ("14", "premolar"), ("13", "canine"), ("46", "molar")])
def test_the_tooth_pointed_at_is_parted_from_its_neighbours_and_the_bone(jaw, fdi, kind):
    tooth, truth = tooth_of(jaw, fdi)
    (found,) = dss_analyze(as_scan(jaw, tooth)).findings
    assert dice(found.mask, truth) > 0.88
    assert (jaw.numbers > 0)[found.mask & ~truth].sum() < 0.02 * truth.sum()
    assert found.details["jaw"] == ("upper" if fdi[0] == "1" else "lower")
    assert kind in found.details["could_be"]
    assert np.dot(found.details["occlusal"], tooth.to_voxels[:, 2]) * jaw.voxel > 0.95


@pytest.mark.parametrize("height", [-9, 5])
def test_any_point_in_a_tooth_means_it(jaw, height):
    tooth, truth = tooth_of(jaw, "14")
    voxels = np.argwhere(ndimage.binary_erosion(truth))[:, ::-1]
    at = voxels[np.linalg.norm(voxels - tooth.locate((0, 0, height)), axis=1).argmin()]
    assert dice(dss_analyze(replace(as_scan(jaw), at=tuple(at))).findings[0].mask, truth) > 0.88


def test_the_way_that_a_file_stores_its_axes_and_greys_does_not_matter(jaw, tmp_path):
    tooth, truth = tooth_of(jaw, "16")
    order = [[2, -1], [0, 1], [1, -1]]
    image, wanted = (
        nibabel.Nifti1Image(values.T.astype(np.float32), jaw.affine).as_reoriented(order)
        for values in (2400 * jaw.density - 1000, truth)
    )
    image.dataobj[:6] = -3024  # the padding outside a scanner's field of view
    nibabel.save(image, tmp_path / "jaw.nii")
    at = np.linalg.solve(image.affine, jaw.affine @ [*tooth.locate((0, 0, 0)), 1])[:3]
    (found,) = dss_analyze(read_scan(tmp_path / "jaw.nii", at=tuple(at))).findings
    assert dice(found.mask, wanted.get_fdata().T > 0) > 0.88
    assert found.details["jaw"] == "upper"


@pytest.mark.parametrize(("fdi", "fits"), [("14", True), ("24", False)])
def test_a_tooth_is_not_taken_for_one_of_the_other_side(jaw, cli, tmp_path, fdi, fits):
    nibabel.save(nibabel.Nifti1Image(jaw.density.T, jaw.affine), tmp_path / "jaw.nii")
    at = ",".join(f"{value:.0f}" for value in tooth_of(jaw, "14")[0].locate((0, 0, 0)))
    options = "--at", at, "--tooth", f"FDI {fdi}", "--plugin", "tooth-finder", "--format", "json"
    conflict = json.loads(cli("analyze", tmp_path / "jaw.nii", *options).out)["conflict"]
    assert conflict is None if fits else "upper right" in conflict


def test_a_metal_crown_and_a_root_filling_are_not_taken_for_dentine(shared):
    scan = read_scan(shared / "data/cbct-jaw/right-side.nii.gz", at=(61, 98, 151))
    analysis = Host().analyze(scan)
    tooth, pixels = analysis.teeth[0].mask, scan.pixels * np.float32(0.28)
    pixels[:135][tooth[:135]] = 1
    pixels[ndimage.binary_dilation(analysis.readings["canal-unet"].mask)] = 0.58
    (found,) = dss_analyze(replace(scan, pixels=ndimage.gaussian_filter(pixels, 0.5))).findings
    assert dice(found.mask, tooth) > 0.85


def test_places_are_in_the_whole_file(jaw):
    scan = as_scan(jaw, tooth_of(jaw, "16")[0])
    moved = replace(scan, grid=Grid((900,) * 3, (5, 60, 700), jaw.affine))
    plain, shifted = (dss_analyze(each).findings[0] for each in (scan, moved))
    assert np.subtract(shifted.box, plain.box).tolist() == [700, 60, 700, 60]
    assert np.subtract(shifted.details["at"], plain.details["at"]).tolist() == [700, 60, 5]


def test_a_jaw_gets_an_overview_with_a_point_in_each_tooth(jaw, cli, tmp_path):
    nibabel.save(nibabel.Nifti1Image(jaw.density.T, jaw.affine), tmp_path / "jaw.nii")
    report = json.loads(cli("analyze", tmp_path / "jaw.nii", "--format", "json", "--overlay", tmp_path / "a.png").out)
    numbers = [jaw.numbers[tuple(found["at"][::-1])] for found in report["findings"]]
    pointed = [jaw.teeth[number - 1].fdi for number in numbers]
    assert all(numbers) and len(set(pointed)) == len(pointed)
    assert {"13", "14", "15", "16", "46"} <= set(pointed)
    size = Image.open(tmp_path / "a.png").size
    assert all(np.less_equal(found["overview_box"][2:], size).all() for found in report["findings"])
    assert all("--at" in each["reason"] for each in report["abstentions"])


def test_of_a_wide_field_only_the_part_with_the_teeth_is_searched(jaw):
    scan, spacing = as_scan(jaw), np.full(3, jaw.voxel)
    wide = replace(scan, pixels=np.pad(scan.pixels, ((0, 0), (0, 0), (500, 100)), "minimum"), grid=None)
    assert ShrunkScan.of(wide, spacing, None).values.shape[2] * SHRUNK_STEP < 89
    places = [np.subtract(found.details["at"], (500, 0, 0))[::-1] for found in dss_analyze(wide).findings]
    assert {"13", "14", "15", "16", "46"} <= {jaw.teeth[jaw.numbers[tuple(at)] - 1].fdi for at in places}


def test_a_point_in_no_tooth_is_refused(jaw):
    far = np.unravel_index(ndimage.distance_transform_edt(jaw.numbers == 0).argmax(), jaw.numbers.shape)
    with pytest.raises(Abstain, match="no tooth at --at"):
        dss_analyze(replace(as_scan(jaw), at=far[::-1]))


def texture(sigma):
    values = ndimage.gaussian_filter(np.random.default_rng(0).random((90, 70, 70), np.float32), sigma)
    return (values - values.min()) / np.ptp(values)


@pytest.mark.parametrize(
    ("pixels", "spacing", "reason"),
    [
        (np.zeros((60, 60, 60)), 0.15, "blank"),
        *((texture(sigma), 0.15, "no tooth|size of a tooth") for sigma in (0, 2, 3, 6, 9)),
        (texture(0), 1.0, "too coarse"),
        (texture(0)[:5], 0.15, "only 0.75 mm thick"),
        (texture(0)[0], 0.15, "not in one slice"),
    ],
)
def test_it_abstains_with_the_cause(pixels, spacing, reason):
    with pytest.raises(Abstain, match=reason):
        dss_analyze(Scan(pixels.astype(np.float32), "cbct", (spacing,) * pixels.ndim))


def test_each_tooth_of_a_real_jaw_gets_its_own_canals_and_no_false_crack(shared):
    folder = shared / "data/cbct-jaw"
    scan, host = read_scan(folder / "right-side.nii.gz"), Host()
    rows = list(csv.DictReader((folder / "teeth.csv").read_text().splitlines()))
    points = {row["tooth"]: tuple(int(row[axis]) for axis in "xyz") for row in rows}
    for fdi, at in points.items():
        analysis = host.analyze(replace(scan, at=at))
        (tooth,) = analysis.teeth
        found = [mark.finding for mark in analysis.marks]
        kinds = [finding.kind for finding in found]
        assert [name for name, point in points.items() if tooth.mask[point[::-1]]] == [fdi]
        assert tooth.details["jaw"] == ("upper" if fdi[0] == "1" else "lower")
        assert kinds.count("canal") in ((3, 4) if fdi[1] == "6" else (1, 2)), fdi
        assert ("mb2_canal" in kinds) == (fdi == "16")
        assert tooth.mask[analysis.readings["canal-unet"].mask > 0].all()
        crack = found[kinds.index("root_fracture")]
        assert crack.probability < 0.5, fdi
        assert all(tooth.mask[round(z), round(y), round(x)] for x, y, z in crack.details["line"])
