import csv

import numpy as np
import openpyxl
import pytest

import dss
from dss import InputError, workbench
from dss.knowledge.base import parse_rules
from dss.workbench.exchange import export_block, import_block
from dss.workbench.systems import read_system

BLOCKS = ["pulpitis", "evidence", "pulpal", "apical", "urgency", "antibiotics", "alerts", "recommendations"]


@pytest.fixture(scope="module")
def base(texts):
    return parse_rules(texts)


@pytest.fixture
def exported(base, tmp_path):
    def export(name, source=base):
        dss.write_file(path := tmp_path / name, export_block(source, path.stem, path))
        return path

    return export


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream, **dialect).writerows(rows)


@pytest.mark.parametrize("name", [*(f"{block}.csv" for block in BLOCKS), "recommendations.xlsx", "pulpitis.fis"])
def test_the_round_trip_changes_nothing(base, exported, name):
    assert import_block(base, "", exported(name)) == base.texts


def test_a_workbook_has_drop_downs_and_two_cells_change_one_line(cli, clinic, tmp_path, changed_lines):
    before, path = workbench.read_files(clinic), tmp_path / "rules.xlsx"
    assert cli("rules", "export", "pulpitis", "--output", path, "--rules", clinic).code == 0
    book = openpyxl.load_workbook(path)
    sheet, drop_downs = book.active, book.active.data_validations.dataValidation
    assert all(any(cell.coordinate in drop_down for drop_down in drop_downs) for cell in sheet[666][1:])
    page, cells = drop_downs[0].formula1.split("!")
    assert [cell.value for (cell,) in book[page][cells]] == ["low", "medium", "high", "any"]
    sheet["A20"], sheet["J20"], sheet["K20"] = 19, "Unlikely", "LIKELY "
    sheet.insert_rows(1, 2)
    sheet["A1"] = "Our rules"
    book.save(path)
    assert "Row 19 of" in cli("rules", "import", path, "--rules", clinic, "--dry-run").out
    assert workbench.read_files(clinic) == before
    assert cli("rules", "import", "pulpitis", path, "--rules", clinic).out.endswith("Saved as version 2.\n")
    old, new = changed_lines(before, workbench.read_files(clinic))
    assert new[1:] == old[1:].replace("possibly", "unlikely").replace("doubtful", "likely")


def test_a_sheet_as_spreadsheets_save_it_reads_the_same(base, exported):
    path = exported("pulpitis.csv")
    header, *rows = ([cell.upper() for cell in row[::-1]] + ["", "my note"] for row in read_rows(path))
    top = [["Our rules", "", ""], [], [name.replace("_", " ") for name in header]]
    write_rows(path, [*top, *rows[:300:-1], [""] * len(header), *rows[300::-1], []], delimiter=";")
    assert import_block(base, "", path) == base.texts


def test_rows_may_be_added_and_deleted(base, exported):
    header, first, *rows = read_rows(path := exported("pulpitis.csv"))
    write_rows(path, [header, *rows, ["", *first[1:]]])
    rules = workbench.records(import_block(base, "", path), "pulpitis")
    assert "1" not in rules and list(rules["666"].values()) == first[1:]


@pytest.mark.parametrize(
    ("row", "column", "cell", "message"),
    [
        (7, 1, "hihg", r"pulpitis.csv:8: rule 7: .*did you mean 'high'"),
        (7, 3, "", "rule 7: continuous_pain needs one value"),
        (7, 0, "6", "pulpitis.csv:8: rule 6 is also in row 7"),
        (0, 5, "sweling", "has no column 'swelling'"),
    ],
)
def test_a_bad_cell_is_named(base, exported, row, column, cell, message):
    rows = read_rows(path := exported("pulpitis.csv"))
    rows[row][column] = cell
    write_rows(path, rows)
    with pytest.raises(InputError, match=message):
        import_block(base, "", path)


@pytest.mark.parametrize("words", ["=1+1", "@SUM(A1)", "-2 °C", "'=quoted"])
def test_text_never_becomes_a_formula(texts, base, exported, words):
    edited = parse_rules(workbench.set_cells(texts, "alerts", {"airway": {"say": words}}))
    table, workbook = exported("alerts.csv", edited), exported("alerts.xlsx", edited)
    assert read_rows(table)[1][2] == "'" + words
    assert all(cell.data_type != "f" for page in openpyxl.load_workbook(workbook) for row in page for cell in row)
    assert import_block(base, "", table) == import_block(edited, "", workbook) == edited.texts


def test_an_old_workbook_does_not_undo_a_later_change_unnoticed(texts, exported):
    path = exported("alerts.xlsx")
    later = parse_rules(workbench.set_cells(texts, "alerts", {"airway": {"say": "Act."}}))
    with pytest.raises(InputError, match="rule airway changed after this sheet was exported"):
        import_block(later, "", path)
    assert import_block(later, "", path, overwrite=True) == texts


@pytest.mark.parametrize("name", ["alerts.csv", "pulpitis.fis"])
def test_an_old_text_file_does_not_undo_a_colleagues_save_either(cli, clinic, tmp_path, overruled, name):
    path, texts = tmp_path / name, workbench.read_files(clinic)
    assert cli("rules", "export", path.stem, "--output", path, "--rules", clinic).code == 0
    theirs = workbench.add_rule(texts, "alerts", "theirs", {"if": "pregnant", "say": "Hers.", "source": "Us"})
    workbench.save(clinic, workbench.set_cells(theirs, "pulpitis", overruled), who="Bo", why="x", expected=None)
    base = dss.load_rules(clinic)
    with pytest.raises(InputError, match=r"rule (theirs|19) changed after this sheet was exported"):
        import_block(base, "", path)
    old = path.read_bytes()
    assert cli("rules", "export", path.stem, "--output", path, "--rules", clinic).code == 0
    path.write_bytes(old)  # as if the colleague's change were undone on purpose, in a fresh export
    assert workbench.records(import_block(base, "", path), path.stem) == workbench.records(texts, path.stem)


@pytest.mark.parametrize("name", ["alerts.xlsx", "alerts.csv"])
def test_an_export_replaces_an_earlier_one_only_if_that_is_unedited(cli, tmp_path, name):
    command = "rules", "export", "alerts", "--output", (path := tmp_path / name)
    assert (cli(*command).code, cli(*command).code) == (0, 0)
    if path.suffix == ".csv":
        write_rows(path, [[*row, "my note"] for row in read_rows(path)])
    else:
        (book := openpyxl.load_workbook(path)).active["C2"] = "Ours."
        book.save(path)
    edited = path.read_bytes()
    assert "--overwrite" in cli(*command).err and path.read_bytes() == edited
    assert cli(*command, "--overwrite").code == 0 and path.read_bytes() != edited


def test_spaces_for_underscores_change_no_rule(base, exported):
    write_rows(path := exported("pulpitis.csv"), [[cell.replace("_", " ") for cell in row] for row in read_rows(path)])
    assert import_block(base, "", path) == base.texts


def test_edits_in_a_copy_of_the_worksheet_are_not_passed_over(base, exported):
    book = openpyxl.load_workbook(path := exported("alerts.xlsx"))
    book.copy_worksheet(book.active).title = "alerts (2)"
    book.save(path)
    with pytest.raises(InputError, match=r"both the worksheets 'alerts' and 'alerts \(2\)'"):
        import_block(base, "", path)


def test_a_file_that_is_no_workbook_is_refused(base, tmp_path):
    (path := tmp_path / "pulpitis.xlsx").write_text("rule,deep_cavity")
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        import_block(base, "", path)


def test_a_changed_fis_changes_only_its_lines(texts, base, exported, overruled, changed_lines):
    wanted = workbench.set_cells(texts, "pulpitis", overruled)
    wanted = workbench.set_curve(wanted, "pulpitis", "swelling", "mild", "bell of width 0.25 at 0")
    assert import_block(base, "", exported("pulpitis.fis", parse_rules(wanted))) == wanted
    assert len(changed_lines(texts, wanted)) == 4


@pytest.mark.parametrize("name", ["tank", "tipper", "mam21"])
def test_a_matlab_system_becomes_a_new_block(shared, texts, name):
    system = read_system(path := shared / "conformance" / "fis" / f"{name}.fis")
    keys = "".join(f"    {column}: {{range: [-10, 10]}}\n" for column in system.inputs)
    vocabulary = texts["vocabulary.yaml"].replace("  History:\n", f"  History:\n{keys}")
    block = parse_rules(import_block(parse_rules({**texts, "vocabulary.yaml": vocabulary}), name, path))[name]
    x = np.loadtxt(path.with_suffix(".fld"), skiprows=1)[::50, :2]
    assert np.allclose(block.evaluate(x), system.evaluate(x))
