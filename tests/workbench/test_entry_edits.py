"""What the editor rests on: conditions, sentences, edits of entries, settings and implied rows."""

import random
from pathlib import Path

import pytest

import dss
from dss import workbench
from dss.diagnosis.cases import read_suite
from dss.knowledge.base import parse_rules
from dss.workbench.conditions import as_tree, write_condition
from dss.workbench.controls import set_setting, settings_of
from dss.workbench.entries import read_entries
from dss.workbench.entry_edits import Edit, apply_edits, edits_between
from dss.workbench.grid import Grid
from dss.workbench.implied_rows import implied_edits
from dss.workbench.patients_reached import PatientsReached
from dss.workbench.sentences import Sentences
from dss.workbench.table import trends
from dss.workbench.typed_conditions import read_typed


@pytest.fixture(scope="module")
def base(texts):
    return parse_rules(texts)


def edit(texts, file, *path, **fields):
    before = read_entries(texts)[Edit(file, path).place].fields
    return Edit(file, path, before, before | fields)


def test_every_shipped_condition_reads_back_as_it_is_stored_and_as_it_is_typed(base):
    said, count = Sentences(base), 0
    for place, entry in read_entries(base.texts).items():
        assert "_" not in said.subject(place, entry)
        if place.kind == "rule" and "if" in entry.fields:
            block, count = base[Path(place.file).stem], count + 1
            parser = base.parsers[block.name]
            tree = as_tree(parser.condition(entry.fields["if"]))
            assert as_tree(parser.condition(write_condition(tree, parser))) == tree
            assert as_tree(parser.condition(said.typed(tree, block))) == tree
            assert "_" not in said.typed(tree, block) + said.entry(place, entry.fields)
    assert count > 200


def test_a_finding_after_or_is_not_taken_for_a_value(base):
    parser = base.parsers["urgency"]
    tree = as_tree(parser.condition("(injury is not none) or avulsion"))
    assert as_tree(parser.condition(write_condition(tree, parser))) == tree


def test_a_diagnosis_in_words_is_a_condition_and_a_scores_name_stays_a_score(base):
    read = base.parsers["alerts"].condition
    assert read("irreversible pulpitis") == read("pulpal is irreversible pulpitis")
    assert read("not acute apical abscess and fever") == read("apical is not acute_apical_abscess and fever")
    assert read("irreversible_pulpitis") == read("irreversible pulpitis is yes") == read("irreversible score is yes")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("If age over 65, and diabetic.", "age is above 65 and diabetes"),
        ("temperature > 38,5 °C or temperature>=104F", "temperature_c is above 38.5 or temperature_c is at least 40"),
        ("seconds of lingering is more than 1 min", "lingering_seconds is above 60"),
        ("age is not between 6 and 12 or fever", "not (age is at least 6 and age is at most 12) or fever"),
        ("no fever and cold test is normal or no response", "not fever and cold is one of (normal, no_response)"),
        ("no response to a pulp test and without night pain", "silent_test and not night_pain"),
    ],
)
def test_the_editor_reads_everyday_comparisons_and_negations(base, typed, meant):
    assert read_typed(typed, base, "alerts") == base.parsers["alerts"].condition(meant)


def test_a_label_with_brackets_or_a_comma_can_be_typed(texts):
    vocabulary = texts["vocabulary.yaml"].replace("label: trouble swallowing", 'label: "Sore throat (dry, tight)"')
    base = parse_rules(texts | {"vocabulary.yaml": vocabulary})
    typed = read_typed("(sore throat (dry, tight) or fever)", base, "alerts")
    assert typed == base.parsers["alerts"].condition("dysphagia or fever")


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("temperature above 38 K", "write 101 F for Fahrenheit"),
        ("age over sixty", "as in 'age is above 1'"),
        ("pulp", "as in 'pulp is normal pulp'"),
        (
            "pulp is necrotic",
            "a value of pulp, found 'necrotic'; expected one of: initiated therapy, irreversible pulp",
        ),
    ],
)
def test_a_condition_that_cannot_be_read_says_how_to_write_it(base, typed, told):
    with pytest.raises(dss.InputError) as refusal:
        read_typed(typed, base, "alerts")
    assert told in Sentences(base).message(str(refusal.value))


def test_the_files_never_suggest_a_finding_for_its_absence(base):
    with pytest.raises(dss.InputError, match=r"found 'no fever'$"):
        base.parsers["alerts"].condition("no fever")


def test_edits_change_their_own_lines_and_can_be_taken_back(texts, changed_lines):
    edits = [
        Edit(
            "vocabulary.yaml", ("keys", "History", "grinding"), None, {"label": "grinding: #1", "values": ["no", "2"]}
        ),
        Edit("vocabulary.yaml", ("notation",), None, "palmer"),
        edit(texts, "urgency.yaml", "rules", "febrile", source="Ours"),
        edit(texts, "pulpitis.yaml", "rules", "2", cold_sensitivity="any"),
    ]
    new, conflicts = apply_edits(texts, edits)
    assert not conflicts and len([line for line in changed_lines(texts, new) if line[0] == "-"]) == 2
    assert {e.place: e.after for e in edits_between(texts, new)} == {e.place: e.after for e in edits}
    assert parse_rules(new).vocabulary.keys["grinding"].label == "grinding: #1"
    assert edits_between(texts, apply_edits(new, edits_between(new, texts))[0]) == []


def test_two_edits_of_one_rule_are_both_kept_unless_they_change_one_field(texts):
    theirs = apply_edits(texts, [edit(texts, "recommendations.yaml", "rules", "extract", say="Theirs.")])[0]
    merged, conflicts = apply_edits(theirs, [edit(texts, "recommendations.yaml", "rules", "extract", source="Mine")])
    rule = workbench.records(merged, "recommendations")["extract"]
    assert (rule["say"], rule["source"], conflicts) == ("Theirs.", "Mine", [])
    mine = [edit(texts, "recommendations.yaml", "rules", "extract", say="Mine.")]
    (conflict,) = apply_edits(theirs, mine)[1]
    assert "Mine." in apply_edits(theirs, mine, {conflict.id: "ours"})[0]["recommendations.yaml"]


@pytest.mark.parametrize(
    ("name", "value", "chart", "told"),
    [
        (
            "lingering",
            "12",
            {"cold": "lingering", "lingering_seconds": 10, "caries": "deep"},
            lambda r: r.pulpal.diagnosis,
        ),
        ("fever", "37.5", {"temperature_c": 37.7}, lambda report: report.urgency),
        ("high_fever", "39,5", {"temperature_c": 39.6}, lambda report: report.urgency),
        ("painkillers", ["paracetamol"], {"spontaneous_pain": "severe"}, lambda report: report.drugs.suggested),
    ],
)
def test_each_setting_is_one_value_that_changes_the_answer(base, name, value, chart, told):
    assert settings_of(base).keys() == base.vocabulary.controls.keys()
    new = parse_rules(apply_edits(base.texts, [set_setting(base, name, value)])[0])
    assert settings_of(new)[name].value == (value if isinstance(value, list) else float(value.replace(",", ".")))
    assert told(dss.Diagnoser(new).diagnose(chart).report) != told(dss.Diagnoser(base).diagnose(chart).report)


def test_a_limit_may_be_given_in_another_unit(base):
    assert set_setting(base, "fever", "102.2 F") == set_setting(base, "fever", "39")


@pytest.mark.parametrize("limit", [7, 9, 15])
def test_the_answer_turns_where_the_setting_for_lingering_says(base, limit):
    assert "irreversible from 2 seconds above it" in base.vocabulary.controls["lingering"].help
    diagnoser = dss.Diagnoser(parse_rules(apply_edits(base.texts, [set_setting(base, "lingering", str(limit))])[0]))
    chart = {"cold": "exaggerated", "caries": "deep", "percussion": "none"}
    pulps = [diagnoser.diagnose(chart | {"lingering_seconds": limit + more}).pulpal for more in (1, 2)]
    assert pulps == ["reversible_pulpitis", "symptomatic_irreversible_pulpitis"]


def test_carrying_any_changed_row_keeps_the_table_in_order(base):
    rng, carried = random.Random(1), 0
    outputs = ("reversible_pulpitis", "irreversible_pulpitis")
    steps = list(base.output(outputs[1]).conclusions)
    promises = [promise for promise in read_suite(base).promises if promise.output in outputs]
    for row in ("17", "654", str(rng.randint(1, 665)), str(rng.randint(1, 665))):
        step = rng.randrange(len(steps))
        own = [
            edit(
                base.texts,
                "pulpitis.yaml",
                "rules",
                row,
                **dict(zip(outputs, (steps[-1 - step], steps[step]), strict=True)),
            )
        ]
        changed = parse_rules(apply_edits(base.texts, own)[0])
        implied = list(implied_edits(changed, own))
        assert own[0].place not in [each.place for each in implied]
        table = parse_rules(apply_edits(changed.texts, implied)[0])["pulpitis"]
        assert list(trends(Grid(table), promises, ())) == []
        carried += len(implied)
    assert carried


def test_a_change_to_a_shallow_cavity_is_carried_to_a_deep_one(base):
    own = [edit(base.texts, "pulpitis.yaml", "rules", "1", reversible_pulpitis="no", irreversible_pulpitis="yes")]
    implied = implied_edits(parse_rules(apply_edits(base.texts, own)[0]), own)
    assert "high" in {each.after["deep_cavity"] for each in implied}


def test_the_example_of_a_condition_holds_nothing_needless(base):
    reached, condition = PatientsReached(base), base.parsers["alerts"].condition
    chart, tooth = reached.example(base["alerts"], condition("asthma and diabetes and drooling and jaw is upper"))
    assert (chart.keys(), tooth.jaw) == ({"asthma", "diabetes", "drooling", "jaw"}, "upper")
    assert reached.example(base["alerts"], condition("asthma and not asthma")) is None
    assert (
        0 < reached.count(base["alerts"], condition("asthma")) < reached.count(base["alerts"], condition("not asthma"))
    )


def test_less_urgent_patients_are_set_apart(base):
    found = workbench.diff(base, parse_rules(apply_edits(base.texts, [set_setting(base, "fever", "39")])[0]))
    assert found.concerns[0].text.startswith("Less urgent:") and "temperature: 38" in found.concerns[0].examples[0]
    assert "at least 38" in found.changes[0].text and "at least 39" in found.changes[0].text
    assert "Look closely" in str(found)
    assert "Antibiotics are no longer advised." in [concern.text for concern in found.concerns]


def test_a_lost_alert_or_drug_caution_is_set_apart(base):
    caution = next(rule for _, rule in base.sayings if "ibuprofen" in rule.avoid and "ulcer" in str(rule.condition))
    avoid = [drug for drug in caution.avoid if drug != "ibuprofen"]
    edits = [
        edit(base.texts, "formulary.yaml", "rules", caution.id, avoid=avoid),
        edit(base.texts, "alerts.yaml", "rules", "numb_lip", **{"if": "numb_lip and asthma"}),
    ]
    found = workbench.diff(base, parse_rules(apply_edits(base.texts, edits)[0]))
    lost = {concern.text: concern.examples[0] for concern in found.concerns}
    assert lost.keys() == {"Ibuprofen is no longer ruled out.", "No alert for “numb lip”."}
    assert lost["No alert for “numb lip”."] == "numbness of lip or chin"


def test_a_changed_formulary_counts_only_the_patients_who_would_be_offered_other_drugs(base):
    drugs = [*settings_of(base)["painkillers"].value, "codeine"]
    found = workbench.diff(base, parse_rules(apply_edits(base.texts, [set_setting(base, "painkillers", drugs)])[0]))
    assert found.shifts[0].text == "Drugs for “pain relief”: paracetamol, or else codeine, instead of paracetamol."
    assert all("codeine" in shift.new for shift in found.shifts)
