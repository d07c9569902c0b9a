"""Allergies, medicines and conditions as dentists write them."""

import pytest

import dss
from dss.reports import render
from dss.visits import template

DIAGNOSER = dss.Diagnoser()
CELLULITIS = {"cold": "no_response", "swelling": "diffuse", "spontaneous_pain": "severe"}


def report(**chart):
    return DIAGNOSER.diagnose(CELLULITIS | chart).report


def alerts(result):
    return {alert.id: alert.text for alert in result.alerts}


@pytest.mark.parametrize(
    ("notes", "drug"),
    [
        ("ALLERGIC TO PENICILLIN", "amoxicillin"),
        ("Pain from #30. No PMH, allergic to latex, Augmentin", "amoxicillin"),
        ("no penicillin (allergy)", "amoxicillin"),
        ("penicillin allergy no other meds", "amoxicillin"),
        ("Can\u2019t take ibuprofen", "ibuprofen"),
        ("on Eliquis for AF", "ibuprofen"),
        ("no allergies but takes warfarin", "ibuprofen"),
        ("NKDA warfarin", "ibuprofen"),
        ("no allergies and on apixaban", "ibuprofen"),
        ("no meds other than warfarin", "ibuprofen"),
        ("no swelling pt is pregnant", "ibuprofen"),
        ("no meds allergic to penicillin", "amoxicillin"),
        ("came out in hives with Augmentin", "amoxicillin"),
        ("no allergies except penicillin", "amoxicillin"),
        ("NKDA, apart from Augmentin", "amoxicillin"),
        ("pen allergy", "amoxicillin"),
        ("had penicillin - rash", "amoxicillin"),
        ("had penicillin, allergic", "amoxicillin"),
        ("no penicillin!", "amoxicillin"),
        ("told to avoid NSAIDs", "ibuprofen"),
        ("wheezes with aspirin", "ibuprofen"),
        ("stomach bleed last year", "ibuprofen"),
        ("eGFR 25", "ibuprofen"),
        ("haemophilia A", "ibuprofen"),
        ("methotrexate for RA", "amoxicillin"),
        ("28 weeks pregnant", "ibuprofen"),
        ("had a stomach ulcer", "ibuprofen"),
        ("on apixiban for AF", "ibuprofen"),
        ("takes wafarin", "ibuprofen"),
        ("Warfarine 5 mg", "ibuprofen"),
        ("on clopidorgel", "ibuprofen"),
        ("allergic to ibuprofin", "ibuprofen"),
        ("allergic to cephalexin", "amoxicillin"),
        ("s/p kidney transplant", "ibuprofen"),
        ("Crohn's disease", "ibuprofen"),
        ("heart attack in May", "ibuprofen"),
        ("allergic to penicillin, on amiodarone", "azithromycin"),
    ],
)
def test_no_drug_is_suggested_against_the_notes(notes, drug):
    for result in (report(notes=notes), report(notes=notes, penicillin_allergy="no", anticoagulants="no")):
        assert drug in result.drugs.avoid and drug not in result.drugs.suggested
        assert "history_in_notes" in alerts(result)


def test_the_notes_of_any_tooth_count_and_are_not_recorded_as_findings():
    visit = {"spontaneous_pain": "severe", "teeth": {"LR6": {"cold": "lingering"}, "LR5": {"notes": "on warfarin"}}}
    result = DIAGNOSER.diagnose(visit).report
    assert result.drugs.suggested == ["paracetamol"]
    assert "anticoagulants" not in result.recorded


@pytest.mark.parametrize(
    "notes",
    [
        "NKDA",
        "on liquids; socket cleaned, crown recast",
        "no neck swelling",
        "not allergic to penicillin",
        "not on warfarin or taking aspirin",
        "no longer takes warfarin",
        "allergic to latex, had amoxicillin last week",
        "no rash with amoxicillin",
        "swallowing and breathing normal",
        "can swallow, no trouble breathing",
        "told to go to hospital if swallowing gets hard",
        "No penicillin allergy. Not pregnant.",
        "no allergies, given amoxicillin last week",
        "Allergic to latex. Took ibuprofen this morning.",
    ],
)
def test_what_the_notes_deny_or_merely_mention_rules_nothing_out(notes):
    assert (report(notes=notes).drugs, report(notes=notes).alerts) == (report().drugs, [])


def test_the_lists_record_their_findings_and_the_rest_is_left_for_the_dentist_to_check():
    result = report(allergies="latex, Flagyl (rash, 2019)", Medications=["Xarelto 20 mg", "amlodipine"], PMH="asthma")
    assert result.recorded.keys() - CELLULITIS.keys() == {"metronidazole_allergy", "anticoagulants", "asthma"}
    assert alerts(result)["other_allergies"].endswith(": latex.")
    assert "history_in_notes" not in alerts(result)
    assert any(advice.text.endswith(": amlodipine.") for advice in result.recommendations)
    assert "Xarelto 20 mg, amlodipine" in result.notes


def test_an_aspirin_allergy_is_no_antiplatelet_and_an_empty_list_is_nothing():
    for chart in ({"allergies": "aspirin"}, {"notes": "allergic to aspirin"}):
        assert "medical_history" not in alerts(report(**chart))
    assert report(allergies="none", medicines=[]).alerts == []


def test_a_list_that_contradicts_a_key_is_refused():
    with pytest.raises(dss.InputError, match="anticoagulants is no"):
        report(medicines="warfarin", anticoagulants="no")


@pytest.mark.parametrize(
    ("written", "recorded"),
    [
        ({"anticoagulants": "Warfarin"}, {"anticoagulants": "yes"}),
        ({"penicillin_allergy": "rash", "pregnant": "28 weeks"}, {"penicillin_allergy": "yes", "pregnant": "yes"}),
        ({"cold": "lingers for 30s"}, {"cold": "lingering", "lingering_seconds": 30}),
        ({"cold": "lingering about 20-30 s"}, {"cold": "lingering", "lingering_seconds": 25}),
        ({"spontaneous_pain": "7-8/10"}, {"spontaneous_pain": "severe", "spontaneous_pain_score": 7.5}),
        ({"probing": "3,2,8,3,2,3", "sinus_tract": "buccal"}, {"probing": "deep", "sinus_tract": "yes"}),
        ({"apical_radiolucency": "5 mm"}, {"apical_radiolucency": "yes", "lesion_mm": 5}),
        ({"BP": "210/100", "age": "18 months"}, {"systolic_bp": 210, "age": 1.5}),
    ],
)
def test_a_value_with_its_detail_is_read(written, recorded):
    assert DIAGNOSER.diagnose(written).report.recorded == recorded


def test_the_lists_stay_text_in_a_page():
    assert "<b>x" not in render(DIAGNOSER.diagnose(CELLULITIS | {"allergies": "<b>x</b> {age}"}), "html")


@pytest.mark.parametrize("line", ["spontaneous_pain: 7/10", "cold: lingering 30 s", "apical_radiolucency: 5 mm"])
def test_a_line_means_the_same_among_the_blanks_of_the_template(line):
    vocabulary = DIAGNOSER.base.vocabulary
    filled = template(vocabulary).replace(f"\n{line.partition(':')[0]}:\n", f"\n{line}\n")
    assert dss.parse_visit(filled, vocabulary) == dss.parse_visit(line, vocabulary)


@pytest.mark.parametrize(
    "notes",
    [
        *("cannot swallow saliva", "not able to swallow", "can't breathe", "vomited twice"),
        *("floor of mouth raised", "left eye closing", "swelling is spreading fast"),
    ],
)
def test_a_red_flag_in_the_notes_gets_an_alert_and_is_seen_today(notes):
    result = DIAGNOSER.diagnose({"cold": "normal", "notes": notes}).report
    assert result.urgency == "same_day" and "emergency" in alerts(result)["signs_in_notes"]


def test_every_listed_condition_is_allowed_for_or_named():
    result = report(conditions=["mechanical mitral valve", "von Willebrand disease", "gout"])
    assert {"endocarditis_risk", "bleeding_disorder"} <= result.recorded.keys()
    assert alerts(result)["other_conditions"].endswith(": gout.")


def test_a_drug_that_was_already_taken_is_pointed_out():
    advice = {each.id: each.text for each in report(notes="20 Panadol since yesterday").recommendations}
    assert "mention panadol" in advice["drugs_in_notes"]


def test_a_hash_does_not_cut_a_list_short():
    visit = dss.parse_visit("medicines: ramipril #2 warfarin", DIAGNOSER.base.vocabulary)
    assert visit.general == {"anticoagulants": "yes"}
