"""What the host hands to plugins, and what it does with their answers."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import dss
from dss.host import analyze_visit, gather_evidence
from dss.scans import ImageFile


def analyze(films, plugins, only=(), modality="periapical"):
    return dss.Host(plugins).analyze(dss.Scan(films.pixels(), modality), only)


def test_teeth_are_found_once_and_handed_on(films):
    teeth, calls = films.row("???"), []
    finder = films.plugin(lambda scan: calls.append(scan) or dss.Reading([*teeth, films.lesion(teeth[0])]))
    apex = films.plugin(
        lambda scan, teeth: dss.Reading([films.lesion(teeth[1], "apical_lesion")]), kinds=("apical_lesion",)
    )
    for only, kinds in (((), ["caries", "apical_lesion"]), (["apex"], ["apical_lesion"])):
        calls.clear()
        analysis = analyze(films, {"apex": apex, "finder": finder}, only)
        assert [mark.finding.kind for mark in analysis.marks[3:]] == kinds
        assert (len(calls), analysis.marks[-1].owner, analysis.abstentions) == (1, teeth[1], {})
    assert ("finder", "caries") not in gather_evidence([analysis], ["46"]).looked_for["46"]


def test_a_simulated_plugin_marks_a_film_only_when_it_is_named(films):
    plugins = {"guess": films.seeing(dss.Finding("caries", 0.9, (0, 0, 9, 9)), simulated=True)}
    assert analyze(films, plugins).marks == []
    assert len(analyze(films, plugins, ["guess"]).marks) == len(analyze(films, plugins, modality="cbct").marks) == 1


def test_a_measurement_joins_the_finding_and_replaces_nothing(films):
    teeth = films.row("???")

    def measure(scan, finding):
        return dss.Measurement({"deep": 0.1, "stage": "D2", "x": finding.within.box[0]}, "stage D2")

    plugins = {
        "seer": films.seeing(*teeth, films.lesion(teeth[1], deep=0.9)),
        "ruler": films.plugin(None, measure, simulated=True),
    }
    analysis = analyze(films, plugins).with_mark("caries", (250, 50)).with_mark("caries", (60, 90, 20, 50))
    seen, clicked, boxed = gather_evidence([analysis], ["46"]).evidence[3:]
    assert (seen.finding.details, seen.finding.note) == ({"deep": 0.9, "stage": "D2", "x": 100}, "stage D2")
    assert (seen.checked, seen.measured_by, seen.unchecked_details) == (True, ("ruler",), {"stage", "x"})
    assert (clicked.source, clicked.finding.details["x"], clicked.finding.box) == (
        "dentist",
        200,
        (237.5, 37.5, 262.5, 62.5),
    )
    assert (boxed.finding.details["x"], boxed.finding.box) == (0, (20, 50, 60, 90))


@pytest.mark.parametrize("measure", [lambda scan, finding: 1 / 0, lambda scan, finding: dss.Measurement({"deep": 7})])
def test_a_failed_measurement_is_named_and_the_finding_stands(films, measure):
    lesion = dss.Finding("caries", 0.9, (0, 0, 9, 9))
    analysis = analyze(films, {"seer": films.seeing(lesion), "ruler": films.plugin(None, measure)})
    assert ([mark.finding for mark in analysis.marks], list(analysis.abstentions)) == ([lesion], ["ruler"])


@pytest.mark.parametrize(
    ("kind", "where", "message"),
    [
        ("carries", (1, 1), "did you mean 'caries'"),
        ("caries", (1, 2, 3), "X,Y"),
        ("caries", (1, 900), "outside"),
        ("caries", (1, float("nan")), "outside"),
    ],
)
def test_a_bad_mark_is_refused(films, kind, where, message):
    with pytest.raises(dss.InputError, match=message):
        films.periapical("???").with_mark(kind, where)


def test_a_mask_of_the_wrong_shape_is_left_out(films):
    analysis = analyze(films, {"bad": films.seeing(dss.Finding("tooth", 1, (0, 0, 9, 9), mask=np.zeros((2, 2), bool)))})
    assert (analysis.marks, list(analysis.abstentions)) == ([], ["bad"])


@pytest.mark.parametrize("value", ["maxilla", 3, [[1], "a"], {"a": 1}, np.arange(3)])
def test_a_plugins_own_use_of_a_standard_details_name_does_no_harm(films, value):
    details = dict.fromkeys(
        ("jaw", "tooth_type", "could_be", "film_box", "part", "not_assessed", "slices", "surface"), value
    )
    tooth = dss.Finding("tooth", 1, (100, 20, 200, 280), details=details)
    analysis = analyze(films, {"older": films.seeing(tooth, films.lesion(tooth, **details))})
    assert [len(group) for group in gather_evidence([analysis, analysis], ["46"]).lesions] == [2]


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="needs two cores")
def test_a_visits_films_are_analysed_together_and_keep_their_order(films, examples, monkeypatch):
    monkeypatch.setattr("dss.host.running.image_threads", lambda: 2)
    together = threading.Barrier(2, timeout=20)
    host = dss.Host({"waits": films.plugin(lambda scan: dss.Reading([] * together.wait()))})
    content = (examples / "periapical.png").read_bytes()
    files = [ImageFile.of(content, dss.ImageOptions(modality="periapical"), f"C:\\Jo\\{n}.png") for n in range(10)]
    assert [(each.name, each.abstentions) for each in analyze_visit(files, host=host)] == [
        (f"{n}.png", {}) for n in range(10)
    ]
    with pytest.raises(dss.InputError, match=r"^image 2: is damaged"):
        analyze_visit([ImageFile.of(content), ImageFile.of(content[:999])], host=dss.Host({}))
    with pytest.raises(dss.InputError, match="limit for one visit is 40"):
        analyze_visit(files[:1] * 41, host=host)


@pytest.fixture
def network():
    return min(Path(dss.Host().plugin("caries-cnn").info.models[0]).parent.glob("*.tflite"), key=os.path.getsize)


def test_a_model_loads_quietly_from_a_folder_with_an_accent(network, tmp_path):
    (tmp_path / "José").mkdir()
    program = (
        "import sys, numpy, dss; m = dss.TFLiteModel(sys.argv[1]); m(numpy.zeros(m.shape)); sys.stderr.write('ran')"
    )
    command = [sys.executable, "-c", program, shutil.copy(network, tmp_path / "José")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stderr == "ran"


def test_a_model_is_kept_until_its_file_changes(tmp_path):
    (path := tmp_path / "model").write_bytes(b"first")
    assert dss.load_model(path, Path.read_bytes) is dss.load_model(path, Path.read_bytes)
    path.write_bytes(b"the second")
    assert dss.load_model(path, Path.read_bytes) == b"the second"


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_broken_model_is_blamed_and_not_the_film(cli, examples, tmp_path, monkeypatch, share):
    (own := tmp_path / "caries-cnn").mkdir()
    for path in dss.Host().plugin("caries-cnn").info.models:
        if path.suffix == ".tflite":
            (own / path.name).write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    monkeypatch.setenv("DSS_MODELS", str(tmp_path))
    out = " ".join(cli("analyze", examples / "periapical.png").out.split())
    assert "the model file" in out and "is damaged" in out and "does not look like" not in out


@pytest.mark.parametrize("value", ["dss-modles", "dss-models/caries-cnn", "misspelt"])
def test_a_mistyped_models_folder_is_refused(cli, examples, tmp_path, monkeypatch, value):
    for name in ("dss-models/caries-cnn/lesions.tflite", "misspelt/caries_cnn/lesions.tflite"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    monkeypatch.setenv("DSS_MODELS", str(tmp_path / value))
    for result in (cli("analyze", examples / "periapical.png"), cli("plugins")):
        assert (result.code, result.out, result.err.split()[0]) == (2, "", "DSS_MODELS")
