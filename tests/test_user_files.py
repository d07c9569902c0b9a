"""Nothing that a user typed or passed is dropped without a word, and no file of theirs is overwritten."""

import csv
import io
import os
import shutil
import subprocess
import sys
import typing

import openpyxl
import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st

import dss
from dss import files, reports
from dss.cli import app
from dss.tables import Broken, read_table
from dss.yaml_reader import parse_yaml


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("notes: Pain from #30. ALLERGIC TO PENICILLIN", {"notes": "Pain from #30. ALLERGIC TO PENICILLIN"}),
        ("Notes: #30 hurts\r\ncold: normal  # a comment", {"Notes": "#30 hurts", "cold": "normal"}),
        ("notes: Fell.  # mandible\n# a comment\ncold: normal #too", {"notes": "Fell.  # mandible", "cold": "normal"}),
        ("notes: Since Monday\n  #30 and #31\n\n  at 10:30", {"notes": "Since Monday #30 and #31\nat 10:30"}),
        ("```yaml\ncold: normal\n```\n", {"cold": "normal"}),
        ("teeth:\n\tFDI 46:\n\t\tcold: normal", {"teeth": {"FDI 46": {"cold": "normal"}}}),
        ("notes: &c as before", {"notes": "&c as before"}),
        ("notes: 'On #30'  # a comment", {"notes": "On #30"}),
        ("notes: |\n  BP:120 #1\n", {"notes": "BP:120 #1\n"}),
        ("a:\n  say: Use no file above #10 here  # a comment", {"a": {"say": "Use no file above #10 here"}}),
        ("source: &s Form # 4\nhelp: *s  # a comment", {"source": "Form # 4", "help": "Form # 4"}),
        ("say:  # a comment\n  Use #10\n  # a comment\nif: a #b", {"say": "Use #10", "if": "a"}),
        ("a: {label: file #10, role: sign} # a comment", {"a": {"label": "file #10", "role": "sign"}}),
        ("outputs:\n  a: size #10\n  b: # a comment\n    c: d #e", {"outputs": {"a": "size #10", "b": {"c": "d"}}}),
        ("reference: #1042\ntooth: Universal #30 # lower", {"reference": "#1042", "tooth": "Universal #30"}),
        ("teeth:\n  Universal #30:\n    notes: or #31", {"teeth": {"Universal #30": {"notes": "or #31"}}}),
        (
            "cold: \u201cnormal\u201d\nnotes: \u2018Pain: it\u2019s #3\u2019",
            {"cold": "normal", "notes": "Pain: it\u2019s #3"},
        ),
        ("{\u201ccold\u201d: \u201enormal\u201c}", {"cold": "normal"}),
    ],
)
def test_free_text_is_read_whole_and_comments_stay_comments(text, wanted):
    assert parse_yaml(text, "file") == wanted


@pytest.mark.parametrize(
    "text",
    [
        "notes: Sore\n dysphagia:yes",
        "notes:\n dysphagia:yes",
        "notes: Sore\n  Trouble swallowing = yes",
        "notes: 'tis sore\ndysphagia: yes\nreference: James'",
        "teeth:\n  #30: {cold: lingering}\n  FDI 45: {cold: normal}",
    ],
)
def test_a_line_that_would_vanish_is_refused(text):
    with pytest.raises(dss.InputError, match=r"^file:2: .*(dysphagia|swallowing|Universal 30)"):
        parse_yaml(text, "file")


@pytest.mark.parametrize("line", ["ulcer_weeks: >3", "lingering_seconds: >30", "probing: > 6 mm", "age: >=65"])
def test_a_number_after_a_greater_than_sign_is_refused_and_never_a_blank(line):
    with pytest.raises(dss.InputError, match=r"^file:2: .*without '>'"):
        parse_yaml(f"fever: no\n{line}\ncold: normal\n", "file")


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from([" ", "  ", "\n ", "\n", *"#:'\"&*!|>-,[]{}%\u201c\u201d", "word", "word"]), max_size=8)
)
def test_every_word_of_a_note_is_kept_or_the_file_is_refused(pieces):
    note = "".join(f"w{n}x" if piece == "word" else piece for n, piece in enumerate(pieces)).replace("\n#", "\n #")
    try:
        tree = parse_yaml(f"notes: Seen {note}\ndysphagia: yes\n", "file")
    except dss.InputError:
        return
    assert tree["dysphagia"] == "yes"
    on_its_lines = note.split("\n")[0]
    assert all(f"w{n}x" in tree["notes"] for n in range(len(pieces)) if f"w{n}x" in on_its_lines)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_text_is_read_as_windows_saves_it(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(files, "BLOCK_BYTES", 5)
    text = "José, 39 °C\r\n\u201cnormal\u201d\rcafé"
    (path := tmp_path / "file").write_bytes(text.encode(encoding))
    assert files.read_text(path, 100) == text
    assert list(files.read_lines(path)) == text.splitlines(keepends=True)


@settings(max_examples=300)
@given(st.integers(0, 3), st.lists(st.sampled_from(["", "ok", '"sore', '5"', '"a, b"', 'a "b" c']), max_size=6))
def test_no_row_vanishes_between_stray_quotation_marks(tmp_path_factory, column, notes):
    def line(cells, note):
        return ",".join([*cells[:column], note, *cells[column:]]) + "\n"

    rows = "".join(line([f"p{n}", "normal", "deep"], note) for n, note in enumerate(notes))
    (path := tmp_path_factory.getbasetemp() / "stray.csv").write_text(line(["id", "cold", "caries"], "notes") + rows)
    found = list(read_table(path, ["id", "cold"], keep_going=True).rows)
    assert [number for number, _ in found] == list(range(2, len(notes) + 2))
    assert all(isinstance(cells, Broken) or len(cells) == 4 for _, cells in found)


def test_a_true_cell_of_several_lines_is_one_cell(tmp_path):
    note = "Sore, at night\nCold, heat, sweet, and more\nSeen"
    (path := tmp_path / "t.csv").write_text(f'id,"Cold\ntest",notes\na,normal,"{note}"\n', newline="")
    table = read_table(path, ["id", "cold_test", "notes"])
    assert (table.header, [cells for _, cells in table.rows]) == (["id", "cold_test", "notes"], [["a", "normal", note]])


def test_a_cell_that_is_merged_over_several_rows_holds_for_each(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    for row in (["visit", "tooth", "anticoagulants"], ["a", "FDI 45", "yes"], [None, "FDI 46"], [None, "FDI 11"]):
        sheet.append(row)
    for area in ("A2:A3", "C2:C3"):
        sheet.merge_cells(area)
    book.save(path := tmp_path / "t.xlsx")
    assert [cells for _, cells in read_table(path, ["visit"]).rows][1:] == [["a", "FDI 46", "yes"], ["", "FDI 11", ""]]


ROWS = [["Audit of May"], ["ID", "Cold", "Age"], ["José", "\u201clingering\u201d", 41], ["Total", "", 41]]


@pytest.mark.parametrize("kind", ["cp1252", "utf-16", "xlsx"])
def test_a_practices_table_gives_a_result_that_excel_reads(cli, tmp_path, kind):
    path, output = tmp_path / ("t.xlsx" if kind == "xlsx" else "t.csv"), tmp_path / "out.csv"
    if kind == "xlsx":
        (book := openpyxl.Workbook()).active["A1"] = "Read me first"
        sheet = book.create_sheet("May")
        for row in ROWS:
            sheet.append(row)
        book.save(path)
    else:
        path.write_text("\n".join("\t".join(map(str, row)) for row in ROWS), kind)
    result = cli("batch", path, "--output", output)
    assert result.code == 0 and "4: is a row of totals" in result.err and "1 of 1" in result.err
    assert output.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row["id"] for row in csv.DictReader(io.StringIO(output.read_text("utf-8-sig")))] == ["José"]


def commands(command, words=()):
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*words, name))
    if not hasattr(command, "commands"):
        yield words, command


def test_no_option_of_any_command_is_dropped_for_a_later_one(cli):
    single = [
        (words, option.opts[0])
        for words, command in commands(typer.main.get_command(app))
        for option in command.params
        if option.opts[0].startswith("-") and not option.multiple and not option.is_flag
    ]
    assert len(single) > 40
    for words, option in single:
        result = cli(*words, option, "1", option, "2")
        assert (result.code, result.err) == (2, f"{option} is given 2 times, but takes one value\n")


WRITERS = [
    "diagnose --symptoms s.yaml --output",
    "template --output",
    "batch t.csv --output",
    "batch t.csv --scores",
    "analyze film.png --overlay",
    "analyze film.png --mask",
    "rules export alerts --output",
    "rules surface vocabulary --output",
]


@pytest.fixture
def desk(tmp_path, monkeypatch, examples, edited_rules):
    """A user's files, in the current folder."""
    monkeypatch.chdir(tmp_path)
    for name in ("film.png", "other.png"):
        shutil.copy(examples / "periapical.png", name)
    shutil.copy(examples / "molar.nii.gz", "scan.nii.gz")
    shutil.copy(edited_rules() / "vocabulary.yaml", "rules.yaml")
    for name in ("s.yaml", "other.yaml"):
        (tmp_path / name).write_text("cold: normal\nnotes: |\n  dss 0.1.0, rules 91e3c68eac66")
    for name in ("t.csv", "other.csv", "letter.txt", "other.json"):
        (tmp_path / name).write_text('{"cold": "normal"}' if "json" in name else "cold\nnormal\n")
    openpyxl.Workbook().save("book.xlsx")
    return {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}


@pytest.mark.parametrize("writer", WRITERS)
def test_no_command_overwrites_a_users_file(cli, desk, writer):
    for path in desk:
        assert cli(*writer.split(), path).code == 2
    assert {path: path.read_bytes() for path in desk} == desk


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"diagnose --symptoms s.yaml --format {name} --output r.out"
            for name in typing.get_args(reports.Format)
            if name != "note"
        ),
        "batch t.csv --output r.csv --scores r.json",
        "batch t.csv --output r.jsonl",
        "analyze film.png --overlay r.png",
        *(f"rules surface vocabulary --output r.{kind}" for kind in ("png", "svg", "pdf")),
    ],
)
def test_an_earlier_result_is_replaced(cli, desk, command):
    assert [cli(*command.split()).code for _ in range(2)] == [0, 0]


def test_overwrite_replaces_any_file_but_an_input(cli, desk):
    assert cli("diagnose", "--symptoms", "s.yaml", "--output", "letter.txt", "--overwrite").code == 0
    assert "also an input" in cli("diagnose", "--symptoms", "s.yaml", "--output", "s.yaml", "--overwrite").err


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["template", "rules history", "batch t.csv"])
def test_output_to_a_full_disk_gives_a_message(desk, command):
    with io.FileIO("/dev/full", "w") as full:
        arguments = [sys.executable, "-m", "dss", *command.split()]
        result = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, result.stderr) == (2, "The output cannot be written: No space left on device\n")
