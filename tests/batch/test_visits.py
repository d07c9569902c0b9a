"""Rows that are one visit, and the rows that an edit of the rules fixes and breaks."""

import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import dss
from dss.batch import cases

HEADER = "visit,tooth,anticoagulants,spontaneous_pain,cold,percussion,caries\n"
ROWS = [
    "a,FDI 45,yes,7/10,normal,none,none",
    "a,FDI 46,,,lingering,tender,deep",
    "b,FDI 11,no,none,normal,none,none",
    "b,FDI 21,no,none,normal,none,shallow",
    ",FDI 36,,,exaggerated,none,shallow",
    ",FDI 37,,severe,lingering,none,deep",
]
VISIT = {
    "anticoagulants": "yes",
    "spontaneous_pain": "7/10",
    "teeth": {
        "FDI 45": {"cold": "normal", "percussion": "none", "caries": "none"},
        "FDI 46": {"cold": "lingering", "percussion": "tender", "caries": "deep"},
    },
}


@pytest.mark.parametrize("column", ["visit", "Reference"])
def test_rows_of_one_visit_name_the_culprit_and_clear_the_other_tooth(batch, column):
    innocent, culprit, recall, *_ = batch(HEADER.replace("visit", column) + "\n".join(ROWS)).rows
    assert [row["culprit"] for row in (innocent, culprit, recall)] == ["FDI 46", "FDI 46", ""]
    assert [row["pulpal"] for row in (innocent, culprit)] == ["normal_pulp", "symptomatic_irreversible_pulpitis"]
    assert culprit["pulpal_certainty"] == "confirmed" and culprit["severity"] and not innocent["severity"]
    assert "ibuprofen" in culprit["drugs_avoid"] and "ibuprofen" not in culprit["drugs_suggested"]


def test_a_visit_in_json_lines_is_the_report_of_the_same_visit_file(batch):
    first, *others = map(json.loads, batch(HEADER + "\n".join(ROWS), "--format", "jsonl").out.splitlines())
    assert dss.diagnose(VISIT).to_dict().items() <= first.items()
    assert ([row["line"] for row in first["rows"]], len(others)) == ([2, 3], 3)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.permutations(ROWS))
def test_the_order_of_the_rows_changes_no_answer(batch, monkeypatch, rows):
    monkeypatch.setattr(cases, "CHUNK_WORK", 1)
    found, wanted = (batch(HEADER + "\n".join(lines)).rows for lines in (rows, ROWS))
    assert [row.pop("line") for row in found] == [row.pop("line") for row in wanted]
    assert found == [wanted[ROWS.index(row)] for row in rows]


def test_one_patient_on_two_dates_is_two_visits(batch):
    text = "reference,date,tooth,cold\np1,1/2/2026,FDI 46,normal\np1,,FDI 45,normal\np1,3/4/2026,FDI 46,lingering\n"
    lines = [json.loads(line) for line in batch(text, "--format", "jsonl").out.splitlines()]
    assert [(line["date"], len(line["teeth"])) for line in lines] == [("1/2/2026", 2), ("3/4/2026", 1)]


@pytest.mark.parametrize(
    ("row", "error"),
    [
        ("a,FDI 46,no,,,,", "anticoagulants as both yes and no"),
        ("a,FDI 45,,,lingering,,", "cold as both normal and lingering"),
        ("a,,,,lingering,,", "no tooth"),
        ("a,FDI 46,,,warm,,", "line 3: cold cannot be"),
    ],
)
def test_rows_that_disagree_spoil_their_visit_alone(batch, row, error):
    first, second, other = batch(HEADER + "\n".join([ROWS[0], row, ROWS[2]])).rows
    assert error in first["error"] and first["error"] == second["error"] and not other["error"]


def test_diff_shows_the_real_rows_that_an_edit_fixes_and_breaks(cli, table, edited_rules):
    edited_rules("vocabulary.yaml", "falls from 3 to 12", "falls from 8 to 20")
    rules = edited_rules("vocabulary.yaml", "rises from 3 to 15", "rises from 10 to 22")
    rows = ["ann,11,reversible", "bo,12,irreversible", "cy,11,", "di,2,reversible", "ed,soon,"]
    text = "".join(f"{row},exaggerated,none,deep\n" for row in rows)
    path = table("id,lingering_seconds,expected_pulpal,cold,percussion,caries\n" + text)
    out = cli("rules", "diff", "shipped", rules, "--cases", path).out.partition("3 of 4 rows of the table")[2]
    assert "1 fixed, 1 broken" in out and "1 more rows cannot be read" in out and "(di)" not in out
    assert out.index("Broken") < out.index("(bo)") < out.index("Fixed") < out.index("(ann)") < out.index("(cy)")


TWO_PATIENTS = """\
reference,date,tooth,anticoagulants,spontaneous_pain,cold,caries
7,2026-01-05,FDI 45,yes,8/10,normal,none
{0},{1},FDI 46,,,lingering,deep
8,2026-01-05,FDI 15,no,8/10,normal,none
{0},{1},FDI 16,,,lingering,deep
"""


@pytest.mark.parametrize("repeated", [("", ""), ('""""', '""""'), ("Ditto", "2026-01-05"), ("〃", "")])
def test_a_row_that_does_not_repeat_its_patient_continues_the_visit_above(batch, repeated):
    rows = batch(TWO_PATIENTS.format(*repeated)).rows
    assert [(row["reference"], row["culprit"]) for row in rows] == [("7", "FDI 46")] * 2 + [("8", "FDI 16")] * 2
    assert ["ibuprofen" in row["drugs_suggested"] for row in rows] == [False, False, True, True]


def test_a_row_that_could_be_either_patient_s_is_refused(batch):
    rows = batch(TWO_PATIENTS.format("", "2026-01-05")).rows
    assert all("has no reference" in row["error"] and not row["pulpal"] for row in rows)


@pytest.mark.parametrize("unnamed", [("n/a", "2026-01-05"), ("-", ""), ("", "2026-02-01")])
def test_rows_without_a_patient_s_number_are_not_one_patient(batch, unnamed):
    rows = batch(TWO_PATIENTS.format(*unnamed)).rows
    assert [row["culprit"] for row in rows] == ["", "FDI 46", "", "FDI 16"]


def test_a_review_is_counted_from_the_date_of_the_visit(batch):
    rows = "".join(f"7,2020-01-05,{row}\n" for row in ("FDI 45,normal,none", "FDI 46,lingering,deep"))
    report = json.loads(batch("reference,date,tooth,cold,caries\n" + rows, "--format", "jsonl").out)
    assert any("2020-07-05" in advice["text"] for advice in report["recommendations"])


def test_a_date_that_reads_two_ways_gives_review_times_without_dates(batch):
    report = json.loads(batch("date,cold,caries\n04/03/2020,lingering,deep\n", "--format", "jsonl").out)
    advice = " ".join(each["text"] for each in report["recommendations"])
    assert "6 months" in advice and not re.search(r"\d{4}-", advice)


@pytest.mark.parametrize("dates", [("2027-01-14", "14/01/2027"), ("4/3/2027 9:30", "4/3/2027 9:42")])
def test_one_day_is_one_visit_however_it_is_written(batch, dates):
    rows = batch(
        "reference,date,tooth,pregnant,spontaneous_pain\n7,{},LR5,yes,\n7,{},LR6,,severe\n".format(*dates)
    ).rows
    assert all("ibuprofen" in row["drugs_avoid"] for row in rows) and len(rows) == 2
