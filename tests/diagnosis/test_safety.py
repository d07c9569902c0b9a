"""Advice that must never be wrong: drugs, irreversible treatment, emergencies and the reasons given."""

import re

import pytest

import dss
from dss.diagnosis.emergencies import reworded_emergencies
from dss.reports import render

DIAGNOSER = dss.Diagnoser()
TOOTHACHE = {"cold": "lingering", "spontaneous_pain": "severe", "caries": "deep"}
CELLULITIS = {"cold": "no_response", "swelling": "diffuse", "spontaneous_pain": "severe"}
NSAIDS = {"ibuprofen", "naproxen", "aspirin", "diclofenac"}
PENICILLINS = {"amoxicillin", "phenoxymethylpenicillin"}
RULES_OUT = {
    **dict.fromkeys(("nsaid_allergy", "asthma", "kidney_disease", "heart_failure", "peptic_ulcer"), NSAIDS),
    **dict.fromkeys(("exertional_pain", "head_injury"), NSAIDS),
    "liver_disease": NSAIDS | {"metronidazole"},
    "pregnant": NSAIDS | {"doxycycline"},
    "anticoagulants": NSAIDS | {"metronidazole", "azithromycin", "clarithromycin"},
    "penicillin_allergy": PENICILLINS,
    "methotrexate": NSAIDS | PENICILLINS,
    "nsaid_interaction": NSAIDS,
    "nsaid_risk": NSAIDS,
    "cephalosporin_allergy": PENICILLINS,
    "macrolide_interaction": {"azithromycin"},
    "paracetamol_allergy": {"paracetamol"},
    "overdose": NSAIDS | {"paracetamol"},
    "macrolide_allergy": {"azithromycin"},
    "metronidazole_allergy": {"metronidazole"},
    "clindamycin_allergy": {"clindamycin"},
    "tetracycline_allergy": {"doxycycline"},
}


def report(**chart):
    return DIAGNOSER.diagnose(chart).report


def brief(charts, diagnoser=DIAGNOSER):
    return diagnoser.reports([dss.read_visit(chart, diagnoser.base.vocabulary) for chart in charts], explain=False)


def advice(result):
    return " ".join(each.text for each in result.recommendations)


def test_no_drug_is_suggested_or_named_that_the_chart_rules_out(random_charts):
    risks = list(RULES_OUT)
    charts = [
        [TOOTHACHE, CELLULITIS, {"avulsion": "yes"}, {"endocarditis_risk": "yes"}, {}][n % 5]
        | chart
        | {risks[n % len(risks)]: "yes", risks[n % 7]: "yes"}
        for n, chart in enumerate(random_charts(2000, 1))
    ]
    for chart, result in zip(charts, brief(charts), strict=True):
        banned = {drug for risk in risks if chart.get(risk) == "yes" for drug in RULES_OUT[risk]}
        assert banned <= set(result.drugs.avoid), chart
        assert set(result.drugs.suggested).isdisjoint(result.drugs.avoid), chart
        offered = " ".join(re.findall(r": ([^.]*)\.", advice(result)))
        assert not any(drug in offered for drug in banned), chart


@pytest.mark.parametrize(
    ("chart", "sentence"),
    [
        (TOOTHACHE, "For pain: ibuprofen with paracetamol, or else paracetamol alone."),
        (
            TOOTHACHE | {"anticoagulants": "yes"},
            "For pain: paracetamol. Avoid NSAIDs, because of the risk of bleeding.",
        ),
        (CELLULITIS, ": amoxicillin, or else phenoxymethylpenicillin."),
        (CELLULITIS | {"penicillin_allergy": "yes"}, ": azithromycin, or else metronidazole."),
        ({"avulsion": "yes", "age": 9, "penicillin_allergy": "yes"}, ": azithromycin, or else clindamycin."),
        (
            {"endocarditis_risk": "yes", "penicillin_allergy": "yes", "anticoagulants": "yes", "pregnant": "yes"},
            "rules out every drug in the formulary",
        ),
    ],
)
def test_the_first_choice_and_an_alternative_are_named(chart, sentence):
    assert sentence in advice(report(**chart))


def test_a_drug_that_a_clinic_adds_is_ruled_out_like_the_others(edited_rules):
    folder = edited_rules("formulary.yaml", "[ibuprofen with paracetamol, paracetamol,", "[Naproxen, paracetamol,")
    assert dss.diagnose(TOOTHACHE, rules=folder).report.drugs.suggested == ["naproxen", "paracetamol"]
    assert dss.diagnose(TOOTHACHE | {"asthma": "yes"}, rules=folder).report.drugs.suggested == ["paracetamol"]


@pytest.mark.parametrize(
    "chart",
    [
        {"cold": "normal", "ept": "responds", "percussion": "mild", "spontaneous_pain": "mild", "caries": "none"},
        {
            "cold": "normal",
            "percussion": "severe",
            "spontaneous_pain": "severe",
            "night_pain": "yes",
            "reproduces_pain": "yes",
        },
        {
            "tooth": "FDI 11",
            "recent_trauma": "yes",
            "cold": "normal",
            "percussion": "tender",
            "spontaneous_pain": "mild",
        },
        {
            "cold": "normal",
            "percussion": "tender",
            "bite_pain": "yes",
            "spontaneous_pain": "mild",
            "restoration": "filling",
        },
        {"cold": "exaggerated", "lingering_seconds": 2, "caries": "deep", "bite_pain": "yes", "percussion": "none"},
        {"age": 78, "cold": "negative", "restoration": "crown", "percussion": "mild", "apical_radiolucency": "no"},
        {"age": 78, "cold": "negative", "restoration": "crown", "percussion": "tender"},
        {"open_apex": "yes", "cold": "negative", "ept": "negative", "percussion": "none", "apical_radiolucency": "no"},
        {"age": 8, "tooth": "FDI 21", "cold": "negative", "ept": "negative", "percussion": "tender"},
        {"night_pain": "yes", "pain_on_heat": "yes", "lingering_pain": "yes"},
    ],
)
def test_these_teeth_are_not_opened(chart, opens_the_pulp):
    assert not opens_the_pulp(report(**chart))


def test_the_pulp_is_opened_only_on_a_sign_from_that_tooths_own_pulp_or_apex(random_charts, opens_the_pulp):
    def has_sign(chart):
        tests = {chart.get(test) for test in ("cold", "heat", "ept")}
        yes = {name for name, value in chart.items() if value == "yes"}
        return (
            tests & {"no_response", "exaggerated", "lingering"}
            or (
                tests & {"responds", "normal"}
                and yes & {"pain_on_cold", "pain_on_heat", "pain_on_sweet", "lingering_pain"}
            )
            or chart.get("lingering_seconds", 0)
            > (0 if yes & {"pain_on_cold", "pain_on_heat", "lingering_pain"} else 4)
            or chart.get("caries") in ("deep", "pulp")
            or (chart.get("caries") == "present" and (chart.get("age", 9) < 6 or chart.get("tooth", "") > "FDI 5"))
            or yes & {"apical_radiolucency", "j_shaped_radiolucency", "sinus_tract", "avulsion"}
            or {chart.get(name, "none") for name in ("swelling", "pus", "root_treatment", "injury")} != {"none"}
            or chart.keys() & {"lesion_mm", "swelling_weeks"}
            or chart.get("restoration") == "post"
        )

    charts = [{"percussion": "severe", "spontaneous_pain": "severe"} | chart for chart in random_charts(6000, 2)]
    opened = [chart for chart, result in zip(charts, brief(charts), strict=True) if opens_the_pulp(result)]
    assert len(opened) > 500
    assert [chart for chart in opened if not has_sign(chart)] == []


def test_an_abscess_is_drained_today_without_a_pulp_test():
    result = report(caries="pulp", swelling="localised", percussion="severe", apical_radiolucency="yes")
    assert (result.urgency, result.apical.diagnosis) == ("same_day", "acute_apical_abscess")
    assert advice(result).startswith("Drain the infection today")
    assert "no irreversible treatment" not in advice(result)


def test_an_injured_tooth_is_never_told_that_its_pulp_needs_no_treatment(random_charts):
    charts = [chart | {"recent_trauma": "yes", "cold": "normal"} for chart in random_charts(500, 3)]
    assert not any(
        "needs no treatment." in each.text
        for result in brief(charts)
        for each in result.recommendations
        if each.id == "no_pulp_treatment"
    )
    assert "record the kind of injury" in advice(report(recent_trauma="yes", cold="normal", caries="none"))


def test_a_replanted_mature_tooth_is_root_treated_and_a_primary_one_is_not_replanted():
    adult = advice(report(avulsion="yes", recent_trauma="yes", cold="negative", age=25))
    assert "start root canal treatment within 2 weeks" in adult and "never open it" not in adult
    assert "Do not replant" in advice(child := report(avulsion="yes", age=3)) and "Replant the" not in advice(child)


@pytest.mark.parametrize("doubt", [{}, {"recent_trauma": "no"}, {"trauma": "yes"}])
@pytest.mark.parametrize("avulsion", [{"avulsion": "yes"}, {"injury": "avulsion"}])
def test_a_tooth_that_may_still_be_out_is_an_emergency(avulsion, doubt):
    assert report(**avulsion, **doubt).urgency == "emergency"


def test_a_patient_who_needs_hospital_gets_no_chairside_treatment(random_charts):
    treatments = {rule.topic for _, rule in DIAGNOSER.base.sayings if rule.treatment} | {"antibiotics", "drain"}
    charts = [chart | {"head_injury": "yes"} for chart in random_charts(2000, 9)]
    said = {each.id for result in brief(charts) for each in result.recommendations}
    assert said & treatments == set()


def test_every_emergency_has_its_alert_and_its_advice(random_charts):
    results = [result for result in brief(random_charts(3000, 4)) if result.urgency == "emergency"]
    assert len(results) > 200
    for result in results:
        assert result.alerts and "emergency" not in {alert.id for alert in result.alerts}
        assert result.recommendations[0].id in ("emergency_care", "replant") or "replant" in advice(result)


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("recommendations.yaml", "  emergency_care:", "  urgent_care:", "the advice 'emergency_care'"),
        (
            "recommendations.yaml",
            "needs_hospital or (urgency is emergency and not knocked_out)",
            "spreading_infection",
            "advice",
        ),
        (
            "recommendations.yaml",
            "if: needs_hospital or (urgency is emergency and not knocked_out)",
            "if: needs_hospital and not (pregnant and asthma)",
            "advice",
        ),
        ("alerts.yaml", "if: airway_at_risk", "if: airway_at_risk and age is above 5", "the alert 'airway'"),
        ("alerts.yaml", "if: possible_sepsis", "if: confusion", "the alert 'possible_sepsis'"),
        ("alerts.yaml", "if: exertional_pain", "if: numb_lip", "the alert 'possibly_not_dental'"),
        ("urgency.yaml", "dysphagia or drooling", "drooling", "dysphagia: yes is not always called an emergency"),
        ("urgency.yaml", "temperature_c is at least 40", "temperature_c is at least 44", "temperature_c: 40.5"),
        ("injuries.yaml", "  replant:", "  put_back:", "the advice 'replant'"),
    ],
)
def test_rules_that_could_lose_an_emergency_are_refused(edited_rules, file, old, new, fault):
    with pytest.raises(dss.InputError, match=f"refused.*{fault}"):
        dss.Diagnoser(edited_rules(file, old, new))


CALL = "Call the emergency services or send the patient to hospital now."


@pytest.mark.parametrize(
    ("new", "said"),
    [
        ("say: Go home.", f"{CALL} Go home."),
        ("say: Notruf 112 wählen.", f"{CALL} Notruf 112 wählen."),
        (f"say: {CALL} Ring 999.", f"{CALL} Ring 999."),
        (f"if_no_test_left: Go home.\n    say: {CALL}", f"{CALL} Go home."),
    ],
)
def test_reworded_emergency_advice_still_calls_for_help(edited_rules, new, said):
    folder = edited_rules("recommendations.yaml", f"say: {CALL} Do not wait for dental tests.", new)
    diagnoser = dss.Diagnoser(folder)
    assert diagnoser.diagnose({"dysphagia": "yes"}).report.recommendations[0].text == said
    injured = {"head_injury": "yes", "teeth": {"FDI 11": {"injury": "avulsion"}, "FDI 21": {"cold": "normal"}}}
    assert diagnoser.diagnose(injured).report.recommendations[0].text.startswith(CALL)
    warned = [(problem.rule, problem.field) for problem in reworded_emergencies(diagnoser.base)]
    assert warned == [("emergency_care", "say")] * ("999" not in new)


def test_replanting_and_the_patients_sheet_cannot_be_reworded_away(edited_rules):
    edited_rules("injuries.yaml", "Replant the tooth at once if it is still out", "Throw it away")
    diagnoser = dss.Diagnoser(edited_rules("patient-sheet.yaml", "Go to hospital now, or", "Rest, and never"))
    knocked_out = {"tooth": "FDI 11", "injury": "avulsion", "age": 30}
    assert "must be replanted at once" in diagnoser.diagnose(knocked_out).report.recommendations[0].text
    report = diagnoser.diagnose(knocked_out | {"head_injury": "yes"}).report
    assert report.recommendations[0].text.startswith(CALL)
    assert report.teeth[0].for_patient[0].text == "Go to hospital now, or call the emergency services."


def test_the_fever_limit_is_written_once(edited_rules):
    folder = edited_rules("urgency.yaml", "temperature_c is at least 40", "temperature_c is at least 39.5")
    result = dss.diagnose({"temperature_c": 39.7}, rules=folder).report
    assert (result.urgency, result.alerts[0].id, result.recommendations[0].id) == (
        "emergency",
        "possible_sepsis",
        "emergency_care",
    )


def test_an_emergency_that_a_clinic_adds_gets_an_alert_and_advice_too(edited_rules):
    folder = edited_rules("urgency.yaml", "  hospital:", "  ours: if numb_lip then urgency is emergency\n  hospital:")
    result = dss.diagnose({"numb_lip": "yes"}, rules=folder).report
    assert (result.alerts[0].id, result.recommendations[0].id) == ("emergency", "emergency_care")


@pytest.mark.parametrize(
    "name", ["recommendations.yaml", "alerts.yaml", "formulary.yaml", "medical-history.yaml", "cases.yaml"]
)
def test_a_missing_file_never_goes_unmentioned(edited_rules, name):
    (folder := edited_rules()).joinpath(name).rename(folder / f"{name}.old")
    try:
        assert dss.diagnose(TOOTHACHE, rules=folder).report.rules_notice
    except dss.InputError as error:
        assert str(folder) in str(error)


@pytest.mark.parametrize("fault", ["copy", "failing case", "unreadable case"])
@pytest.mark.parametrize("format", ["text", "json", "html", "fhir"])
def test_rules_that_fail_their_checks_say_so_in_every_format(edited_rules, fault, format):
    folder = edited_rules()
    if fault == "copy":
        (folder / "alerts - Copy.yaml").write_bytes((folder / "alerts.yaml").read_bytes())
    else:
        edited_rules(
            "cases.yaml", "urgency: routine,", "urgency: soon," if fault == "failing case" else "urgency: sone,"
        )
    words = {"copy": "stands in both", "failing case": "fail 1 of their own", "unreadable case": "cannot be read"}
    assert words[fault] in " ".join(render(dss.diagnose(TOOTHACHE, rules=folder), format).split())


def test_the_name_of_a_failing_case_reaches_no_other_patients_report(edited_rules):
    folder = edited_rules(
        "cases.yaml", "\ncases:\n", "\ncases:\n  Mrs Roe: {chart: {}, expect: {urgency: emergency}}\n"
    )
    notice = dss.diagnose(TOOTHACHE, rules=folder).report.rules_notice
    assert "fail 1 of" in notice and "Roe" not in notice


def test_a_drug_in_a_clinics_own_wording_is_followed_by_what_rules_it_out(edited_rules):
    ours = "\nrules:\n  ours: {if: night_pain, say: Give Naproxen at night., source: Us}\n"
    diagnoser = dss.Diagnoser(edited_rules("other-pain.yaml", "\nrules:\n", ours))
    for warfarin, caution in (("no", ""), ("yes", " Avoid NSAIDs, because of the risk of bleeding.")):
        report = diagnoser.diagnose({"night_pain": "yes", "anticoagulants": warfarin}).report
        assert f"Give Naproxen at night.{caution}" in [advice.text for advice in report.recommendations]


def test_a_missing_file_is_named_once_and_not_through_each_rule_that_needs_it(edited_rules):
    folder = edited_rules("alerts.yaml", "Possible sepsis.", "Sepsis?")
    (folder / "injuries.yaml").rename(folder / "injuries.yaml.txt")
    with pytest.raises(dss.InputError) as refusal:
        dss.load_rules(folder)
    assert [problem.file for problem in refusal.value.problems] == [str(folder / "injuries.yaml")]


def test_sound_rules_carry_no_notice(edited_rules):
    assert (
        "rules_notice"
        not in dss.diagnose(TOOTHACHE, rules=edited_rules("alerts.yaml", "Possible sepsis.", "Sepsis?")).fields
    )


def test_a_reason_cites_only_what_was_recorded_and_supports_the_answer(random_charts):
    mentions = {
        r"\bpus\b": ["pus"],
        "swelling": ["swelling", "swelling_weeks"],
        "(?<!on )cold": ["cold"],
        "percussion": ["percussion"],
        "caries": ["caries"],
        "unprovoked": ["spontaneous_pain"],
        "radiolucency": ["apical_radiolucency", "j_shaped_radiolucency", "lesion_mm"],
        "sinus tract": ["sinus_tract"],
        "electric": ["ept"],
    }
    against = {
        "reversible_pulpitis": "unprovoked|at night|lingered|swelling|pus",
        "symptomatic_irreversible_pulpitis": "no unprovoked|no caries|no tenderness|no swelling",
        "pulp_necrosis": "no apical|no tenderness|no swelling|sharp|lingered",
    }
    for chart in random_charts(800, 5):
        result = report(**chart)
        for reason in result.reasons:
            findings = reason.text.partition(": ")[2]
            for pattern, keys in mentions.items():
                assert not re.search(pattern, findings) or chart.keys() & set(keys), (chart, reason)
            if reason.block == "pulpal" and result.pulpal.diagnosis in against:
                assert not re.search(against[result.pulpal.diagnosis], findings), (chart, reason)
