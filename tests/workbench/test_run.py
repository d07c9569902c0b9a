import io

import numpy as np
import pytest

import dss
from dss.workbench import plots, running

INPUTS = dss.load_rules()["pulpitis"].inputs
X = np.random.default_rng(0).random((5, 8)).round(4)


def scores(text):
    return np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, ndmin=2)


def table(rows, separator=",", header=INPUTS):
    return "\n".join(separator.join(map(str, row)) for row in [header, *rows] if len(row)) + "\n"


@pytest.fixture
def run(cli, tmp_path):
    def run(text, block="pulpitis"):
        (path := tmp_path / "in.csv").write_text(text, "utf-8", newline="")
        return cli("rules", "run", block, "--input", path)

    return run


@pytest.mark.parametrize(
    "text",
    [
        table(X),
        table(
            [["a note", *row[::-1]] for row in X],
            header=["Patient", *(n.upper().replace("_", " ") for n in INPUTS[::-1])],
        ),
        "\ufeffOur cases\r\n\r\n" + table(X, ";").replace(".", ",").replace("\n", "\r\n;;;;;;;\r\n"),
        table(X, header=()),
        table(X, " ", header=()),
        table(X, ";", header=()).replace(".", ","),
        table(X, "\t"),
    ],
)
def test_scores_come_out_in_full_however_the_file_is_laid_out(run, text, monkeypatch):
    monkeypatch.setattr(running, "CHUNK", 2)
    result = run(text)
    assert result.out.startswith("reversible_pulpitis,irreversible_pulpitis\n") and not result.err
    assert np.allclose(scores(result.out), dss.load_rules()["pulpitis"].evaluate(X), rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table([X[0], [-0.3, *X[1, 1:]]]), "in.csv:3: deep_cavity must be from 0 to 1, found -0.3"),
        (table([["nan", *X[1, 1:]]]), "in.csv:2: deep_cavity must be from 0 to 1"),
        (table([[*X[0, :7], "high"]]), "in.csv:2: cold_sensitivity: expected a number, found 'high'"),
        (table([X[0, :7]]), "in.csv:2: cold_sensitivity: expected a number"),
        (table(X).replace(".", ","), "in.csv:2: has 16 cells under 8 columns"),
        (table(X[:, :7], header=INPUTS[:7]), "has no column for cold_sensitivity"),
        (table(X[:, :7], header=()), "each row needs 8 numbers"),
        ("", "has no header row"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(run, text, message):
    result = run(text)
    assert (result.code, result.out) == (2, "") and message in result.err


@pytest.mark.parametrize("interruption", ["", "\n", '"two\nlines",0,0,0,0,0,0,0,0\n'])
def test_a_long_file_keeps_its_order_and_its_line_numbers(run, monkeypatch, interruption):
    monkeypatch.setattr(running, "CHUNK", 16)
    x = np.random.default_rng(1).random((100, 8))
    rows = [["#", *row] for row in x]
    text = table(rows[:70], header=["note", *INPUTS]) + interruption + table(rows[70:], header=())
    found = scores(run(text).out)
    assert np.allclose(found[[*range(70), *range(-30, 0)]], dss.load_rules()["pulpitis"].evaluate(x))
    assert f"in.csv:{len(text.splitlines()) + 1}: deep_cavity must be" in run(text + "#,2,0,0,0,0,0,0,0").err


def test_a_header_alone_gives_a_header_alone(run):
    assert run(table([])).out == "reversible_pulpitis,irreversible_pulpitis\n"


def test_an_exported_block_runs_the_same_and_says_where_nothing_fires(cli, run, tmp_path):
    cli("rules", "export", "pulpitis", "--output", path := tmp_path / "p.fis")
    assert run(table(X), path).out == run(table(X)).out
    path.write_text(path.read_text().replace("0.21233", "0.01"))
    result = run(table([[0] * 8, [0.25] * 8, [0] * 8]), path)
    assert result.code == 0 and "in.csv:3: no rule fires" in result.err
    assert np.isnan(scores(result.out)).all(axis=1).tolist() == [False, True, False]


@pytest.mark.parametrize("name", ["tank", "tipper", "mam21", "SimpleDimmer"])
def test_matlab_systems_give_their_reference_rows(cli, shared, name):
    path = shared / "conformance" / "fis" / f"{name}.fld"
    found = scores(cli("rules", "run", path.with_suffix(".fis"), "--input", path).out)[:, 0]
    wanted = np.loadtxt(path, skiprows=1)[:, -1]
    assert np.allclose(found, wanted, atol=0.002 * (np.nanmax(wanted) - np.nanmin(wanted)), equal_nan=True)


def test_a_surface_holds_the_scores_of_its_grid():
    block = dss.load_rules()["pulpitis"]
    _, grid = plots.surface(block.system, "Deep cavity", "cold_sensitivity", {"mastication_pain": 1})
    assert np.allclose(grid[10, 40], block.evaluate([1, 0, 0, 0, 0, 1, 0, 0.25]))


def test_a_blocks_curves_are_drawn(cli, tmp_path):
    cli("rules", "surface", "pulpitis", "--output", path := tmp_path / "curves.svg")
    assert all(word in path.read_text() for word in ("<svg", "deep cavity", "irreversible pulpitis", "moderate"))


def test_a_misspelt_input_is_named(cli, tmp_path):
    result = cli("rules", "surface", "pulpitis", "deep_cavity", "sweling", "--output", tmp_path / "s.png")
    assert result.code == 2 and "did you mean 'swelling'" in result.err
