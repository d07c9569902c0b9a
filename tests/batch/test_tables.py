import csv
import datetime
import io
import json
import shutil
import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dss
from dss.batch import run_batch, visits
from dss.tables import Broken, Dialect, split_rows

CLEAN = "id,tooth,cold,lingering_seconds,caries\na,FDI 36,lingering,20.5,deep\nb,FDI 15,normal,,none\n"


def answers(rows):
    return [{name: cell for name, cell in row.items() if name != "line"} for row in rows]


def test_each_row_is_what_diagnose_gives(cli, examples):
    brief = list(csv.DictReader(io.StringIO(cli("batch", examples / "cases.csv").out)))
    lines = cli("batch", examples / "cases.csv", "--format", "jsonl").out.splitlines()
    cases = list(csv.DictReader((examples / "cases.csv").read_text().splitlines()))
    for case, row, line in zip(cases, brief, lines, strict=True):
        assert row["id"] == case.pop("id")
        image, spacing = case.pop("image"), case.pop("spacing")
        options = {"image": examples / image, "spacing": float(spacing)} if image else {}
        report = dss.diagnose({k: v for k, v in case.items() if not k.startswith("expected")}, **options).to_dict()
        assert report.items() <= json.loads(line).items()
        assert [row[name] for name in ("pulpal", "apical")] == [report[n]["diagnosis"] for n in ("pulpal", "apical")]
        assert row["urgency"] == report["urgency"]
        assert row["recommendations"].split() == [r["id"] for r in report["recommendations"] if r["id"] != "provided"]


def test_explain_adds_columns_and_changes_none(batch):
    text = CLEAN + "c,,,,deep\n"
    brief, explained = batch(text).rows, batch(text, "--explain").rows
    assert all(short.items() < long.items() for short, long in zip(brief, explained, strict=True))
    assert (explained[2]["pulpal"], explained[2]["next_tests"].split()[0]) == ("undetermined", "cold")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("20.5", "20,5"),
        CLEAN.replace(",", "\t"),
        "Audit of May,,,,\n\n" + CLEAN.replace("\nb", "\n,,,,\nb"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("id,tooth,cold,lingering_seconds,caries", "ID, Tooth,Cold Test,Lingering-Time,DECAY"),
    ],
)
def test_tables_as_people_save_them(batch, text):
    result = batch(text)
    assert result.code == 0
    assert answers(result.rows) == answers(batch(CLEAN).rows)


@pytest.mark.parametrize(
    ("row", "error"),
    [
        ("x,,NR,,", "ambiguous"),
        ("x,14,,,", "ambiguous without its notation"),
        ("x,,normal,3,none,extra", "6 cells under 5 columns"),
        ('x,,"normal" today,,', "quotation marks"),
        ('x,,"normal,,', "quotation marks"),
    ],
)
def test_a_bad_row_is_reported_in_its_place(batch, row, error):
    result = batch(CLEAN.replace("\nb", f"\n{row}\nb"))
    first, bad, last = result.rows
    assert (bad["line"], bad["id"], bad["pulpal"], bad["urgency"]) == ("3", "x", "", "")
    assert error in bad["error"]
    assert answers([first, last]) == answers(batch(CLEAN).rows)
    assert (result.code, last["line"]) == (2, "4")
    assert "2 of 3 rows" in result.err
    assert "line 3" in result.err


@settings(max_examples=200)
@given(st.lists(st.text('a," ', min_size=1, max_size=6), max_size=8))
def test_stray_quotation_marks_lose_no_line(lines):
    seen = 0
    for line, cells in split_rows([f"{text}\n" for text in lines], Dialect(",", 3), None, keep_going=True):
        record = [f"{text}\n" for text in lines[seen:line]]
        if isinstance(cells, Broken):
            assert len(record) == 1
        else:
            assert [cells] == [[cell.strip() for cell in row] for row in csv.reader(record, skipinitialspace=True)]
        seen = line
    assert seen == len(lines)


def test_a_fault_of_ours_stops_one_row_and_quotes_nothing(batch, monkeypatch):
    def read_visit(symptoms, vocabulary):
        return dss.read_visit(symptoms, vocabulary) if symptoms["cold"] == "normal" else {}[symptoms["tooth"]]

    monkeypatch.setattr(visits, "read_visit", read_visit)
    assert [row["error"] for row in batch(CLEAN).rows] == ["dss failed on this row (KeyError)", ""]


def test_unknown_columns_are_named_and_can_be_kept_or_ignored(batch):
    text = "id,Dentist,sweling,urgency\n007,Dr A,neck,low\n"
    refused = batch(text)
    assert (refused.code, refused.out) == (2, "")
    assert "--keep dentist" in refused.err
    assert "did you mean 'swelling'" in refused.err
    (row,) = batch(text, "--keep", "Dentist", "--keep", "urgency", "--ignore", "sweling").rows
    assert (row["id"], row["dentist"], row["input_urgency"], row["urgency"]) == ("007", "Dr A", "low", "routine")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("heat,hot\nnormal,normal\n", [], "both mean heat"),
        ("cold,Cold\nnormal,normal\n", [], "twice"),
        ("", [], "no header row"),
        (CLEAN, ["--keep", "dentist"], "has no column 'dentist'"),
    ],
)
def test_a_header_that_cannot_be_used(batch, text, options, message):
    result = batch(text, *options)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_a_value_under_no_name_is_not_dropped_silently(batch):
    assert "--ignore column_2" in batch("cold,\nnormal,neck\n").rows[0]["error"]
    assert batch("cold,\nnormal,neck\n", "--ignore", "column_2").code == 0


def test_notation_settles_bare_numbers_unless_the_row_does(batch):
    rows = batch("tooth,notation\n14,\n14,fdi\n", "--notation", "universal").rows
    assert [row["tooth"] for row in rows] == ["FDI 26", "FDI 14"]


def test_cells_never_become_formulas(batch):
    (row,) = batch('id,notes\n=1+1,"@SUM(A1)\nmore"\n', "--keep", "notes").rows
    assert (row["id"], row["notes"]) == ("'=1+1", "'@SUM(A1)\nmore")


def test_images_are_found_beside_the_table(batch, examples, tmp_path):
    film = shutil.copy(examples / "periapical.png", tmp_path / "film.png")
    rows = ["film.png,60 300,", "film.png,,", "film.png,99999 1,", "absent.png,,", "film.png,,fine"]
    result = batch("\n".join(["image,at,spacing", *rows]), "--format", "jsonl")
    pointed, middle, *bad = map(json.loads, result.out.splitlines())
    assert pointed == {"line": 2, "image": "film.png", **dss.diagnose({}, film, at=(60, 300)).to_dict()}
    assert middle == {"line": 3, "image": "film.png", **dss.diagnose({}, film).to_dict()}
    for line, error in zip(bad, ["lies outside", "no such file", "such as 0.05"], strict=True):
        assert error in line["error"]


def test_the_teeth_of_a_panoramic_share_its_analysis(batch, shared, monkeypatch):
    image, teeth, analysed = shared / "data/caries-panoramic/images/p001.jpg", ["FDI 36", "", "FDI 21"], []
    analyze = dss.Host.analyze
    monkeypatch.setattr(dss.Host, "analyze", lambda *arguments: analysed.append(1) or analyze(*arguments))
    result = batch("tooth,image\n" + "".join(f"{tooth},{image}\n" for tooth in teeth), "--format", "jsonl")
    assert len(analysed) == 1
    for line, tooth in zip(result.out.splitlines(), teeth, strict=True):
        assert dss.diagnose({"tooth": tooth}, image).to_dict().items() <= json.loads(line).items()


def test_no_input_is_overwritten(cli, table):
    cases, image = table("image\nfilm.png\n"), table("pixels", "film.png")
    for options in (["--output", cases], ["--output", image], ["--scores", cases]):
        assert "is also an input" in cli("batch", cases, *options, "--overwrite").err
    assert (cases.read_text(), image.read_text()) == ("image\nfilm.png\n", "pixels")


def test_the_extension_picks_the_format_and_nothing_is_left_behind(table, tmp_path):
    summary = run_batch(table(CLEAN), tmp_path / "out.jsonl")
    assert (summary.rows, summary.bad) == (2, 0)
    assert [json.loads(line)["id"] for line in (tmp_path / "out.jsonl").read_text().splitlines()] == ["a", "b"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cases.csv", "out.jsonl"]


@pytest.mark.parametrize("name", ["out.xlsx", "absent/out.csv", "."])
def test_an_output_that_cannot_be_written(batch, tmp_path, name):
    assert batch(CLEAN, "--output", tmp_path / name).code == 2


def test_a_small_table_starts_neither_a_pool_nor_numba(many):
    script = "import sys, dss.batch; dss.batch.run_batch(sys.argv[1]); assert not {'numba', 'loky'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script, many(10)], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("penicillin_allergy", '=IF(1,"yes","no")', "a formula without its result"),
        ("spontaneous_pain", datetime.datetime(2027, 6, 10), "'6 out of 10'"),
        ("spontaneous_pain", "10-Jun", "'6 out of 10'"),
    ],
)
def test_what_a_spreadsheet_did_to_a_cell_is_named(cli, tmp_path, column, cell, cause):
    book = openpyxl.Workbook()
    book.active.append(["cold", column])
    book.active.append(["normal", cell])
    book.save(path := tmp_path / "cases.xlsx")
    assert cause in cli("batch", path).out
