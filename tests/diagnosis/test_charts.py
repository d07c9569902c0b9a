"""What a report says of one tooth when the chart is partial."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import dss
from dss.reports import render, wording

DIAGNOSER = dss.Diagnoser()
KEYS = DIAGNOSER.base.vocabulary.keys
URGENCIES = ["routine", "soon", "same_day", "emergency"]
DECIDING = [key for key in KEYS.values() if key.role == "deciding"]


def report(**chart):
    return DIAGNOSER.diagnose(chart).report


def brief(charts):
    return DIAGNOSER.reports([dss.read_visit(chart, DIAGNOSER.base.vocabulary) for chart in charts], explain=False)


def test_adding_a_red_flag_never_lowers_urgency(random_charts):
    flags = [(key.name, "yes") for key in KEYS.values() if key.section == "Red flags" and key.values]
    flags += [("temperature_c", 39), ("swelling", "diffuse"), ("swelling", "neck"), ("head_injury", "yes")]
    for chart in random_charts(150, 1):
        before, *others = brief([chart, *(chart | {name: value} for name, value in flags if name not in chart)])
        assert min(URGENCIES.index(each.urgency) for each in others) >= max(URGENCIES.index(before.urgency), 1), chart


def test_a_permanent_pulp_that_answers_no_test_is_never_called_pulpitis(random_charts):
    for chart in random_charts(600, 2):
        silent = {test: "no_response" for test in ("cold", "heat", "ept") if test in chart or test == "cold"}
        permanent = {"tooth": "FDI 36"} | ({"age": 5} if chart.get("age", 5) < 5 else {})  # none has erupted before 5
        assert "pulpitis" not in report(**chart | silent | permanent).pulpal.diagnosis, chart


def test_recording_a_deciding_test_stays_within_what_was_possible(random_charts):
    for chart in random_charts(250, 3):
        before = report(**chart)
        results = [
            (k.name, v)
            for k in DECIDING
            for v in (k.could_be.get(chart[k.name], ()) if k.name in chart else k.alternatives)
        ]
        for result, after in zip(results, brief([chart | dict([result]) for result in results]), strict=True):
            assert after.pulpal.diagnosis in (*before.pulpal.possible, "undetermined"), (chart, result)
            assert after.apical.diagnosis in (*before.apical.possible, "undetermined"), (chart, result)


def test_every_chart_gets_advice_and_an_open_pulp_gets_a_test_or_is_told_that_none_is_left(random_charts):
    for chart in random_charts(600, 4):
        result = report(**chart)
        ids = {advice.id: advice.text for advice in result.recommendations}
        assert ids, chart
        assert (result.pulpal.certainty is None) == (result.pulpal.diagnosis == "undetermined")
        if result.pulpal.diagnosis == "undetermined":
            assert len(result.pulpal.candidates) > 1, chart
            assert ("No test is left" in ids.get("no_treatment_yet", "")) == (
                "no_treatment_yet" in ids and not result.next_tests
            )
        else:
            assert result.pulpal.diagnosis in result.pulpal.candidates, chart
        strengths = [fired.strength for fired in result.fired]
        assert strengths == sorted(strengths, reverse=True)


def test_lingering_or_unprovoked_pain_is_never_reversible(random_charts):
    signs = [{"spontaneous_pain": "mild"}, {"night_pain": "yes"}, {"cold": "lingering"}]
    charts = [chart | signs[number % 3] for number, chart in enumerate(random_charts(3000, 5))]
    assert [c for c, r in zip(charts, brief(charts), strict=True) if r.pulpal.diagnosis == "reversible_pulpitis"] == []


def test_a_brief_report_agrees_with_the_whole_one(random_charts):
    charts = list(random_charts(150, 6))
    for chart, short in zip(charts, brief(charts), strict=True):
        whole = report(**chart)
        parts = ("urgency", "severity", "antibiotics", "drugs", "alerts", "scores", "culprit")
        assert [getattr(short, part) for part in parts] == [getattr(whole, part) for part in parts]
        assert (short.pulpal.diagnosis, short.pulpal.certainty) == (whole.pulpal.diagnosis, whole.pulpal.certainty)


def test_an_empty_chart_is_undetermined_and_asks_for_a_cold_test():
    result = report()
    assert (result.pulpal.diagnosis, result.apical.diagnosis) == ("undetermined", "undetermined")
    assert (result.antibiotics, result.alerts, result.next_tests[0]) == (None, [], "cold")


@pytest.mark.parametrize(
    ("chart", "diagnosis", "test"),
    [
        ({"cold": "exaggerated", "percussion": "none"}, "reversible_pulpitis", "caries"),
        ({"cold": "normal", "percussion": "none"}, "normal_pulp", "caries"),
        ({"night_pain": "yes", "caries": "deep", "percussion": "none"}, "symptomatic_irreversible_pulpitis", "cold"),
        ({"caries": "pulp", "swelling": "localised", "apical_radiolucency": "yes"}, "pulp_necrosis", "cold"),
        (
            {"cold": "no_response", "percussion": "tender", "caries": "deep", "apical_radiolucency": "no"},
            "pulp_necrosis",
            "ept",
        ),
    ],
)
def test_a_probable_diagnosis_names_the_test_that_would_confirm_it(chart, diagnosis, test):
    result = report(**chart)
    assert (result.pulpal.diagnosis, result.pulpal.certainty, result.next_tests[0]) == (diagnosis, "probable", test)
    assert "confirmed" in {report(**chart | {test: value}).pulpal.certainty for value in KEYS[test].alternatives}


def test_a_test_that_is_not_possible_is_never_asked_for():
    tests = report(cold="not_possible", percussion="not possible").next_tests
    assert tests[0] == "ept"
    assert {"cold", "percussion"}.isdisjoint(tests)


def test_severe_pain_with_every_test_done_is_told_what_to_do_instead():
    chart = {"cold": "no_response", "ept": "responds", "heat": "normal", "percussion": "none", "caries": "shallow"}
    result = report(**chart, apical_radiolucency="no", spontaneous_pain="severe", date="2027-03-01")
    assert (result.pulpal.diagnosis, result.next_tests) == ("undetermined", [])
    (text,) = [advice.text for advice in result.recommendations if advice.id == "no_treatment_yet"]
    assert text.startswith("No test is left") and "2 weeks (2027-03-15)" in text


@pytest.mark.parametrize(
    ("chart", "test"),
    [
        ({"cold": "lingering"}, "percussion"),
        ({"root_treatment": "completed", "percussion": "none"}, "apical_radiolucency"),
        ({"cold": "no_response", "percussion": "none", "caries": "none", "apical_radiolucency": "no"}, "ept"),
    ],
)
def test_the_first_next_test_is_the_one_that_settles_it(chart, test):
    assert report(**chart).next_tests[0] == test


def test_an_open_diagnosis_says_what_each_result_of_the_next_test_would_give():
    assert wording.reasons(DIAGNOSER.diagnose({"percussion": "none", "caries": "none"}))[-1] == (
        "The cold test could settle the pulp: “responds” or “normal” gives normal pulp; “exaggerated” gives reversible "
        "pulpitis; “lingering” gives symptomatic irreversible pulpitis."
    )


def test_the_advice_names_at_most_two_assumptions():
    result = report(cold="exaggerated", caries="shallow", percussion="none", night_pain="no")
    assert "spontaneous_pain" in result.assumed
    assert {"night_pain", "pregnant"}.isdisjoint(result.assumed)
    assert (
        result.recommendations[-1].text
        == "This answer holds provided there is no unprovoked pain or history of lingering pain."
    )
    assert "symptomatic_irreversible_pulpitis" in result.pulpal.possible
    assert result.next_tests == ["lingering_seconds"]


def test_the_smallest_change_does_change_the_diagnosis():
    chart = {"cold": "exaggerated", "lingering_seconds": 6, "caries": "deep", "percussion": "none"}
    changes = report(**chart).would_change
    assert ("lingering_seconds", 12) in [(change.key, change.value) for change in changes]
    for change in changes:
        assert getattr(report(**chart | {change.key: change.value}), change.output).diagnosis == change.diagnosis


@pytest.mark.parametrize(
    ("chart", "reason"),
    [
        (
            {
                "cold": "lingering",
                "lingering_seconds": 30,
                "spontaneous_pain": "yes",
                "caries": "deep",
                "swelling": "no",
            },
            "Symptomatic irreversible pulpitis: cold pain lingered 30 s, with unprovoked pain, "
            "in a tooth with deep caries.",
        ),
        (
            {"cold": "no_response", "ept": "no_response", "percussion": "none", "apical_radiolucency": "yes"},
            "Pulp necrosis: no response to cold and no response to the electric test, "
            "in a tooth with an apical radiolucency.",
        ),
        ({"pain_on_sweet": "yes", "caries": "shallow"}, "Probable reversible pulpitis: pain on sweet food."),
    ],
)
def test_a_reason_reads_as_a_dentist_would_write_it(chart, reason):
    assert [each.text for each in report(**chart).reasons if each.block == "pulpal"] == [reason]


def test_the_clinical_report_holds_no_strengths_rule_numbers_or_plugin_names(examples):
    text = render(dss.diagnose(examples / "symptoms.yaml", examples / "periapical.png"))
    assert not any(word in text for word in ("(1.00)", "(0.", "rule ", "caries-", "-pnn", "-unet", ".tflite"))


def test_review_dates_are_counted_from_the_visit():
    advice = report(tooth="FDI 11", age=30, injury="lateral_luxation", date="31 January 2027").recommendations
    text = " ".join(each.text for each in advice)
    assert "splint it for 4 weeks (2027-02-28)" in text and "6 months (2027-07-31)" in text


def test_threads_get_the_answers_of_single_calls(random_charts):
    charts = list(random_charts(60, 6))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda chart: report(**chart), charts)) == [report(**chart) for chart in charts]
