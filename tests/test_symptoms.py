import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dss
from dss.model.tooth import TEETH, read_tooth

VOCABULARY = dss.load_rules().vocabulary
CLEAN = (
    "tooth: FDI 36\ncold: normal\npercussion: tender\nspontaneous_pain: severe\ntemperature_c: 38.5\nbite_pain: no\n"
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "fiche é.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return dss.read_visit(path, VOCABULARY)

    return read


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "---\n\n# visit 2\n" + CLEAN.upper().replace("\n", "  \n\n") + "heat:\nept: null\n...\n",
        "Tooth: LL6\nCold: WNL\nPerc: TTP\nContinuous pain: 7 / 10\nTemperature-C: 38,5\nmastication_pain: False",
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        CLEAN.replace("38.5", "101.3 °F").replace("FDI 36", "3.6"),
        CLEAN.replace("FDI 36", "'#19'\nnotation: Universal").replace(": normal", ":\tnormal"),
        json.dumps(
            dict(line.split(": ") for line in CLEAN.splitlines()) | {"bite_pain": False, "tooth": 36}, indent="\t"
        ),
    ],
)
def test_a_file_as_people_type_it_reads_as_the_clean_one(read, variant):
    case, clean = read(variant), read(CLEAN)
    assert (case.teeth, case.general.items() >= clean.general.items()) == (clean.teeth, True)


def test_the_report_echoes_how_shorthand_was_read(read):
    assert read("cold: WNL\npus: no\ncaries: deep").read_as == {"cold: WNL": "cold: normal", "pus: no": "pus: none"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cold: no", "no pain or no response"),
        ("cold: NR", "no response or not recorded"),
        ("percussion: NT", "not tested or not tender"),
        ("heat: ++", "plus signs"),
        ("probing: 3,8", "one number or two"),
        ("probing: 3,5", "one number or two"),
        ("probing: 2,7 mm", "one number or two"),
        ("allergies: [{penicillin: rash}]", "allergies takes a list of names"),
        ("tooth: 14", "'FDI 14' (upper right first premolar) or 'Universal 14' (upper left first molar)"),
        ("tooth: #30", "'Universal 30'"),
        ("tooth: 4.10", "not one tooth"),
        ("tooth: 36, 37", "not one tooth"),
        ("tooth: FDI 19", "no tooth"),
        ("percusion: tender", "did you mean 'percussion'"),
        ("age: 50", "given twice"),
        ("AGE: 50", "given twice"),
        ("lingering_seconds: 1:30", "must be a number"),
        ("lingering_seconds: 5-7", "must be a number"),
        ("lingering_seconds: >30 s", "without '>'"),
        ("teeth: {FDI 36: {probing: >6}}", "without '>'"),
        ("teeth: {FDI 36: {percussion: -}}", "not tested or a negative result"),
        ("cold: ?", "cannot be '?'"),
        ("lingering_seconds: 1,000", "could be 1000 or 1.000"),
        ("temperature_c: 101", "Fahrenheit"),
        ("ept: 21", "record whether the tooth responded"),
        ("spontaneous_pain: 7", "7/10"),
        ("spontaneous_pain: 11/10", "7/10"),
        ("cold: [normal, lingering]", "one value"),
        ("fever: not_possible", "no, yes"),
        ("notes: pain: worse at night", "quotes"),
        ("version: 2", "format version 2"),
        ("--- {cold: normal}", "second document"),
        ("notes: " + "[" * 100, "nested"),
        ("notes: [&a x" + ", *a" * 200 + "]", "aliases"),
    ],
)
def test_an_error_gives_file_line_and_cause(read, line, message):
    with pytest.raises(dss.InputError, match=r"fiche é\.yaml:2: .*" + re.escape(message)):
        read("age: 40\n" + line)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"cold:normal", "space after"), (b"#" * 200_000, "limit"), (b"a\0", "not text")],
)
def test_a_file_that_is_no_chart_is_refused(read, content, message):
    with pytest.raises(dss.InputError, match=message):
        read(content)


def test_notes_in_json_keep_their_accents_and_emoji(read):
    assert read(json.dumps({"notes": "café 🦷"})).notes == "café 🦷"


def test_numbers_are_read_as_meant(read):
    visit = read("age: 010\nlingering_seconds: 1e-3")
    assert (visit.general, visit.teeth[0].values) == ({"age": 10}, {"lingering_seconds": 0.001})


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("caries: moderate", "caries: shallow"),
        ("swelling: facial", "swelling: diffuse"),
        ("probing: 6", "probing: deep"),
        ("probing: 2,3", "probing: normal"),
        ("probing: 5,5", "probing: deep"),
        ("ulcer_weeks: 1 month", "ulcer_weeks: 4.35"),
        ("dry_minutes: 1 hr", "dry_minutes: 60"),
        ("probing: 3 mm", "probing: normal"),
        ("cold: delayed", "cold: responds"),
        ("root_treatment: N", "root_treatment: none"),
        ("Electric pulp test: positive", "ept: responds"),
        ("spontaneous_pain_score: 7", "spontaneous_pain: 7 out of 10"),
    ],
)
def test_chart_shorthand_is_read(read, line, meant):
    assert (read(line).general, read(line).teeth) == (read(meant).general, read(meant).teeth)


def test_the_template_is_an_empty_chart_with_every_key(cli):
    text = cli("template").out
    assert dss.parse_visit(text, VOCABULARY) == dss.Visit()
    assert set(re.findall(r"^(\w+):", text, re.MULTILINE)) > set(VOCABULARY.keys)


@pytest.mark.parametrize(
    ("written", "fdi"),
    [("Universal 13", "25"), ("universal 1", "18"), ("30", "46"), ("47", "47"), ("UR E", "55"), ("Universal K", "75")],
)
def test_tooth_numbers(written, fdi):
    assert read_tooth(written).fdi == fdi


def test_every_tooth_is_found_in_each_notation():
    assert len(TEETH) == 52
    for tooth in TEETH:
        assert {read_tooth(text) for text in (f"FDI {tooth.fdi}", f"Universal {tooth.universal}", tooth.palmer)} == {
            tooth
        }


def test_the_practices_notation_settles_a_bare_number_only(monkeypatch):
    monkeypatch.setenv("DSS_NOTATION", "universal")
    assert [read_tooth(text).fdi for text in ("14", "FDI 14", "1.4")] == ["26", "14", "14"]


@given(st.integers(0, len(CLEAN)), st.integers(0, 8), st.text(":-#[]{}&*!|>'\"\n\r\t ,0a\x85\u2028é", max_size=6))
def test_a_damaged_file_gives_a_case_or_a_message(place, cut, junk):
    try:
        case = dss.parse_visit(CLEAN[:place] + junk + CLEAN[place + cut :], VOCABULARY)
    except dss.InputError as error:
        assert str(error).startswith("symptoms")
    else:
        assert {*case.general, *case.teeth[0].values} <= VOCABULARY.keys.keys()
