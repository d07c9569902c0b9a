import json
import os
import subprocess
import sys
from importlib.metadata import entry_points

import numpy as np
import pytest
import skimage.data
from PIL import Image

import dss
from dss.testing import check_plugin


def test_the_main_job_reads_the_example_film_and_recommends(cli, examples):
    result = cli(
        "diagnose", "--image", examples / "periapical.png", "--symptoms", examples / "symptoms.yaml", "--format", "json"
    )
    report = json.loads(result.out)
    assert (result.code, report["tooth"], report["modality"]) == (0, "36", "periapical")
    assert report["pulpal"]["diagnosis"] == "symptomatic_irreversible_pulpitis"
    assert report["recommendations"][0]["id"] == "root_treatment_or_pulpotomy"
    lesions = [finding for finding in report["findings"] if finding["kind"] == "caries"]
    assert {(f["plugin"], f["used"], f["deep"] > 0.5) for f in lesions} == {("caries-cnn", True, True)}
    assert all(len(digest) == 64 for digest in report["provenance"]["plugins"]["caries-cnn"]["models"].values())


def test_the_text_report_fits_a_screen_and_cautions_once(cli, examples):
    out = cli("diagnose", "--image", examples / "periapical.png", "--symptoms", examples / "symptoms.yaml").out
    assert len(out.splitlines()) <= 40
    assert max(map(len, out.splitlines())) <= 120
    assert out.count("not a cleared medical device") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("diagnose", "--symptoms"),
        ("diagnose --symptoms missing.yaml", "missing.yaml: cannot be read"),
        ("diagnose --symptoms .", "cannot be read"),
        ("diagnose --symptoms film.png", "is not text"),
        ("diagnose --symptoms s.yaml --image s.yaml", "s.yaml"),
        ("diagnose --symptoms s.yaml --image film.png --at left", "--at"),
        ("diagnose --symptoms s.yaml --image film.png --at 9000,1", "outside"),
        ("diagnose --symptoms s.yaml --at 5,5", "only to an image"),
        ("diagnose --symptoms s.yaml --tooth LR6", "lower right first molar"),
        ("diagnose --symptoms s.yaml --rules nowhere", "not a rules folder"),
        ("diagnose --symptoms s.yaml --output s.yaml", "also an input"),
        ("diagnose --symptoms s.yaml --output nowhere/r.txt", "cannot be written"),
        ("analyze film.png --plugin caries-cn", "did you mean 'caries-cnn'"),
        ("analyze film.png --overlay film.png", "also an input"),
        ("analyze film.png --mask m.nii", "no plugin segmented"),
        ("template --output s.yaml", "exists already"),
        ("train caries-fcm .", "nothing to train"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_loses_nothing(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.yaml").write_text("tooth: LL6")
    Image.fromarray(np.zeros((300, 300), np.uint8)).save("film.png")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = cli(*arguments.split())
    assert result.code == 2
    assert message in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("format", ["note", "text"])
def test_a_note_that_the_dentist_has_added_to_is_not_replaced(cli, tmp_path, monkeypatch, format):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.yaml").write_text("tooth: LL6")
    command, note = ("diagnose", "--symptoms", "s.yaml", "--output", "note.txt", "--format"), tmp_path / "note.txt"
    cli(*command, "note")
    note.write_bytes(edited := note.read_bytes() + b"Consent given.")
    assert (cli(*command, format).code, note.read_bytes()) == (2, edited)


def test_one_bad_image_does_not_stop_the_others(cli, examples):
    result = cli("analyze", "missing.png", examples / "periapical.png", "--format", "json", "--plugin", "canal-unet")
    (line,) = map(json.loads, result.out.splitlines())
    assert (result.code, line["findings"], line["abstentions"][0]["plugin"]) == (2, [], "canal-unet")
    assert "missing.png" in result.err


@pytest.mark.parametrize("picture", [skimage.data.shepp_logan_phantom, skimage.data.camera, skimage.data.page])
def test_no_plugin_marks_a_picture_that_is_no_dental_radiograph(picture):
    pixels = picture()
    analysis = dss.analyze(dss.Scan((pixels / pixels.max()).astype(np.float32)))
    assert (analysis.marks, len(analysis.abstentions)) == ([], 5)


def test_plugins_lists_the_five(cli):
    names = [line.split()[0] for line in cli("plugins").out.splitlines() if not line.startswith(" ")]
    assert names == ["canal-unet", "caries-cnn", "caries-fcm", "fracture-pnn", "tooth-finder"]


@pytest.mark.parametrize("point", entry_points(group="dss"), ids=lambda point: point.name)
def test_the_built_in_plugins_keep_the_contract(point, examples):
    film = point.name.startswith("caries")
    check_plugin(
        point.load(), [examples / ("periapical.png" if film else "molar.nii.gz")], "periapical" if film else "cbct"
    )


@pytest.mark.parametrize(
    ("image", "idle"),
    [
        (None, ["dss_caries_cnn", "numba", "PIL", "scipy", "fastapi"]),
        ("periapical.png", ["dss_training", "dss_canal_unet.", "numba", "torch", "fastapi"]),
    ],
)
def test_what_has_no_work_is_not_imported(examples, image, idle):
    arguments = [str(examples / "symptoms.yaml"), image and str(examples / image)]
    program = f"import sys, dss.cli; dss.diagnose(*{arguments}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True).stdout.split()
    describing = {"dss_canal_unet.models"} if image else set()  # names the files that the plugin describes
    assert {module for module in loaded if module.startswith(tuple(idle))} == describing


def test_a_write_that_is_killed_leaves_the_old_file(tmp_path):
    target = tmp_path / "report.txt"
    target.write_text("old")
    program = """
import os, pathlib, sys, dss
def parts():
    yield bytes(99999)
    os._exit(9)
dss.write_file(pathlib.Path(sys.argv[1]), parts())
"""
    assert subprocess.run([sys.executable, "-c", program, target], check=False).returncode == 9
    assert target.read_text() == "old"


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_replacing_a_private_file_keeps_it_private(tmp_path):
    target = tmp_path / "report.txt"
    target.touch(0o600)
    dss.write_file(target, "new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)
