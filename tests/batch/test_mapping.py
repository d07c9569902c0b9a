"""A practice's own sheet, through a mapping file."""

import re
from pathlib import Path

import pytest

from dss.yaml_reader import parse_yaml

SHEET = """\
Endo audit
Clinician;Tooth No.;Cold resp;EPT;Pain (0-10);Caries;Percussion
JS;30;+++ L;34/80;8;deep;tender
JS;14;N;21;0;none;none
AK;3;-;80;0;deep;none
JS;19;n;NT;0;none;none
AK;8;N;22;0;none;none
AK;9;N;23;0;none;none
JS;7;N;24;0;none;none
"""
CLEAN = """\
tooth,cold,pain_on_cold,ept,spontaneous_pain,caries,percussion
FDI 46,lingering,yes,responds,8/10,deep,tender
FDI 26,normal,,responds,0/10,none,none
FDI 16,no response,,no response,0/10,deep,none
FDI 36,normal,,,0/10,none,none
"""
MANUAL = re.search(r"```yaml\n(.*?)```", (Path(__file__).parents[2] / "docs/batch.md").read_text("utf-8"), re.S)[1]


@pytest.fixture
def mapping(tmp_path):
    return tmp_path / "mapping.yaml"


def test_the_draft_lists_each_unknown_column_and_value_once(batch, mapping):
    assert "--mapping" in batch(SHEET).err
    result = batch(SHEET, "--mapping", mapping)
    assert (result.code, result.out) == (2, "") and "to fill in" in result.err
    columns = parse_yaml(draft := mapping.read_text("utf-8"), "")["columns"]
    assert list(columns) == ["Clinician", "Tooth No.", "Cold resp", "EPT", "Pain (0-10)"]
    assert list(columns["Cold resp"]["values"]) == ["N", "+++ L", "-"]
    assert "perhaps cold" in draft and "5 rows. One of: no_response" in draft
    assert "unknown column 'cold_resp'" in batch(SHEET, "--mapping", mapping).err
    assert mapping.read_text("utf-8") == draft


def test_the_manuals_mapping_gives_what_the_clean_table_gives(batch, mapping):
    mapping.write_text(MANUAL, "utf-16")
    result = batch(SHEET, "--mapping", mapping)
    assert result.code == 0, result.err
    for row, clean in zip(result.rows, batch(CLEAN).rows, strict=False):
        assert row.pop("clinician") in ("JS", "AK") and row | {"line": ""} == clean | {"line": ""}


def test_a_new_code_is_added_and_what_was_written_stays(batch, mapping):
    mapping.write_text(written := MANUAL.replace("N: normal", "N: normal  # our own note"))
    sheet = SHEET + "AK;4;++;30;0;none;none\n"
    assert "1 blank to fill in" in batch(sheet, "--mapping", mapping).err
    assert [line for line in mapping.read_text().splitlines(True) if "++:" not in line] == written.splitlines(True)
    assert "plus signs" in batch(sheet, "--mapping", mapping).rows[-1]["error"]


def test_names_are_not_copied_into_the_draft(batch, mapping):
    batch("Who,Result\nAnn Lee,+\nBo Tan,+\nCy Roy,+\n", "--mapping", mapping)
    assert "Who" in mapping.read_text() and "Ann" not in mapping.read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("means: cold", "means: colt", r"mapping.yaml:6: .*did you mean 'cold'"),
        ("80: no", "79 to 80: no", "overlaps"),
        ("version: 1", "version: 2", "format version 2"),
        ("Clinician: keep", "Clinician: cold", "both mean cold|to fill in"),
    ],
)
def test_a_mistake_in_the_mapping_is_named(batch, mapping, old, new, message):
    mapping.write_text(MANUAL.replace(old, new))
    result = batch(SHEET, "--mapping", mapping)
    assert (result.code, result.out) == (2, "") and re.search(message, result.err)


def test_another_file_is_never_taken_for_a_mapping(batch, table):
    other = table("cold: normal\n", "symptoms.yaml")
    assert batch(SHEET, "--mapping", other).code == 2 and other.read_text() == "cold: normal\n"


HISTORIES = 'Medical Hx,cold,spontaneous_pain\n"Pen allergy, warfarin",lingering,8/10\nnil,lingering,8/10\n'


@pytest.mark.parametrize("means", ["several", "notes", ""])
def test_each_item_of_a_listed_history_counts(batch, mapping, means):
    codes = "{pen allergy: {penicillin_allergy: yes}, Warfarin: {anticoagulants: yes}, nil: not recorded}"
    mapping.write_text(f"columns:\n  Medical Hx:\n    means: {means}\n    values: {codes}\n")
    listed, healthy = batch(HISTORIES, "--mapping", mapping).rows
    assert "amoxicillin" in listed["drugs_avoid"] and "ibuprofen" in listed["drugs_avoid"]
    assert "ibuprofen" in healthy["drugs_suggested"]


def test_an_item_of_a_history_is_asked_about_and_never_dropped(batch, mapping):
    batch(HISTORIES, "--mapping", mapping)
    mapping.write_text(mapping.read_text("utf-8").replace("# perhaps several", "several"), "utf-8")
    assert list(parse_yaml(mapping.read_text(), "")["columns"]["Medical Hx"]["values"]) == [
        "Pen allergy",
        "warfarin",
        "nil",
    ]
    assert "does not say what 'Pen allergy' means" in batch(HISTORIES, "--mapping", mapping).rows[0]["error"]


@pytest.mark.parametrize("option", ["--mapping", "--output"])
def test_no_file_is_written_where_it_would_be_read_as_rules(batch, cli, tmp_path, option):
    cli("rules", "init", rules := tmp_path / "own")
    assert "is read as rules" in batch(CLEAN, "--rules", rules, option, rules / "audit.yaml").err
    assert not (rules / "audit.yaml").exists()


def test_a_result_with_a_reviewer_s_column_is_not_replaced(batch, tmp_path):
    result = tmp_path / "out.csv"
    assert [batch(CLEAN, "--output", result).code for _ in range(2)] == [0, 0]
    result.write_bytes(reviewed := result.read_bytes().replace(b"\r\n", b",agreed\r\n"))
    assert "would be lost" in batch(CLEAN, "--output", result).err and result.read_bytes() == reviewed


def test_a_unit_that_is_not_understood_is_named(batch, table):
    mapping = table("columns:\n  temperature: {unit: Farenheit}\n", "mapping.yaml")
    assert "unit 'Farenheit'; write c, °c, f" in batch("temperature\n101.5\n", "--mapping", mapping).err
