import json
import shutil

import numpy as np
import pytest
from PIL import Image

from dss_fracture_pnn.store import FORMAT
from dss_training.phantom import make_tooth, render_cbct

SLICES = ("--modality", "cbct", "--spacing", 0.15)


def save(pixels, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray((255 * pixels).astype(np.uint8)).save(path)
    return path


def save_slice(seed, width, path):
    tooth = make_tooth(seed, "premolar", crack_width=width, crack_complete=True)
    return save(render_cbct(tooth, seed, setting="air", slices=1).pixels[0], path)


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    for seed in range(36):
        save_slice(seed, 0.25 * (seed % 2), folder / ("Fractured" if seed % 2 else "intact") / f"{seed}.png")
    (folder / "intact/Thumbs.db").write_bytes(b"\0")
    return folder


@pytest.fixture
def models(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    monkeypatch.setenv("DSS_MODELS", str(tmp_path / "models"))
    return tmp_path / "models/fracture-pnn"


def analyze(cli, path, *options):
    return json.loads(cli("analyze", path, "--plugin", "fracture-pnn", "--format", "json", *options).out)


def test_a_clinics_model_replaces_the_shipped_one_and_holds_no_pickle(cli, clinic, models, tmp_path):
    result = cli("train", "fracture-pnn", clinic, *SLICES)
    assert "36 of 36" in result.out
    assert f"DSS_MODELS to {models.parent}" in result.out
    with np.load(models / "cbct.npz", allow_pickle=False) as stored:
        assert dict(stored)["format"] == FORMAT
    intact, cracked = (analyze(cli, save_slice(77, w, tmp_path / "new.png"), *SLICES)["findings"][0] for w in (0, 0.25))
    assert intact["probability"] < 0.5 < cracked["probability"]
    assert not cracked["simulated"]
    assert "simulated" not in cracked["note"]


def test_the_recipe_and_sigma_are_kept_in_the_model(cli, clinic, models):
    assert "sigma 0.3" in cli("train", "fracture-pnn", clinic, "--recipe", "paper", "--sigma", 0.3, *SLICES).out
    (found,) = analyze(cli, clinic / "intact/0.png", *SLICES)["findings"]
    assert found["recipe"] == "paper"


def film(seed, cracked):
    """A leaning root with a canal and, if cracked, a line beside it; 0.05 mm a pixel. Also the line's middle."""
    rng = np.random.default_rng(seed)
    y, x = (np.indices((600, 440)) - np.array([300, 220])[:, None, None]) * 0.05
    across = x - rng.uniform(-0.15, 0.15) * y
    root = np.sqrt((1 - (across / 3) ** 2).clip(0)) - 0.15 * np.exp(-((across / 0.5) ** 2))
    line = 0.12 * cracked * np.exp(-(((across - 1.2) / 0.12) ** 2)) * (abs(y) < 5)
    return 0.2 + 0.6 * (root - line) + rng.normal(0, 0.01, x.shape)


def test_a_clinics_periapical_model_makes_it_read_periapicals(cli, models, tmp_path):
    options = ("--modality", "periapical", "--spacing", 0.05)
    for seed in range(16):
        save(film(seed, seed % 2), tmp_path / "films" / ("fractured" if seed % 2 else "intact") / f"{seed}.png")
    intact, cracked = (save(film(99, flag), tmp_path / f"{flag}.png") for flag in (0, 1))
    assert not analyze(cli, cracked, *options)["findings"]
    assert cli("train", "fracture-pnn", tmp_path / "films", *options).code == 0
    assert analyze(cli, intact, *options)["findings"][0]["probability"] < 0.5
    (found,) = analyze(cli, cracked, *options)["findings"]
    assert found["probability"] > 0.5
    assert np.mean(found["outline"], axis=0) == pytest.approx((244, 300), abs=15)
    assert found["direction_degrees"] == pytest.approx(90, abs=12)


def test_a_newer_or_damaged_model_is_refused_by_name(cli, clinic, models):
    models.mkdir(parents=True)
    np.savez(models / "cbct.npz", format=FORMAT + 1)
    assert f"model format {FORMAT + 1}" in cli("plugins").out
    (models / "cbct.npz").write_text("not a model")
    assert "cbct.npz: is not a fracture-pnn model" in cli("plugins").out


def test_a_folder_that_cannot_train_a_model_is_refused_and_nothing_is_written(cli, clinic, models, tmp_path):
    folder = tmp_path / "few"
    shutil.copytree(clinic / "intact", folder / "intact")
    missing = cli("train", "fracture-pnn", folder)
    save_slice(1, 0.25, folder / "fractured/1.png")
    few = cli("train", "fracture-pnn", folder, *SLICES)
    assert (missing.code, few.code) == (2, 2)
    assert "no scans in fractured/" in missing.err
    assert "has 1 and 18" in few.err
    assert not models.exists()


def test_evaluating_a_folder_counts_an_abstention_as_a_miss(cli, clinic, tmp_path):
    shutil.copytree(clinic / "intact", tmp_path / "intact")
    save(np.random.default_rng(0).random((99, 99)), tmp_path / "fractured/noise.png")
    printed = cli("evaluate", "fracture-pnn", tmp_path, *SLICES).out
    assert "abstained on 1 of 19" in printed
    assert "sensitivity  0.000" in printed


def test_the_papers_experiment_has_three_splits_twenty_sigmas_and_the_mlp(cli):
    result = cli("evaluate", "fracture-pnn", "--teeth", 40, "--modality", "periapical")
    rows = {line[:24].strip(): line[24:].split() for line in result.out.splitlines()}
    assert rows["trained/tested"] == ["30/10", "20/20", "10/30"]
    assert sum(name.startswith(("paper, sigma 0", "paper, sigma 1")) for name in rows) == 20
    assert len(rows["paper's features, MLP"]) == len(rows["paper, sigma as chosen"]) == len(rows["lines"]) == 9
    assert rows["intact"][0] == "20"
