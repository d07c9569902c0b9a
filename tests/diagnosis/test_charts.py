import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

import dss
from dss.reports import wording

DIAGNOSER = dss.Diagnoser()
KEYS = DIAGNOSER.base.vocabulary.keys
URGENCIES = ["routine", "soon", "same_day", "emergency"]
DECIDING = [key for key in KEYS.values() if key.role == "deciding"]


def report(**chart):
    return DIAGNOSER.diagnose(chart).to_dict()


def ids(entries):
    return [entry["id"] for entry in entries]


def test_published_cases_pass_by_their_kind(shared):
    cases = yaml.safe_load((shared / "cases" / "published.yaml").read_text(encoding="utf-8"))
    assert len(cases) >= 19
    assert [case["id"] for case in cases if not passes(case)] == []


def passes(case):
    result, expect = report(**case["symptoms"]), case["expect"]
    pulpal = result["pulpal"]["diagnosis"]

    def right(name):
        if name in ("urgency", "alert"):
            return expect[name] in (result["urgency"], *ids(result["alerts"]))
        answers = [result[name]["diagnosis"]]
        if case["kind"] == "thin" and answers == ["undetermined"]:
            answers = result[name]["possible"]
        forms = ("", "symptomatic_", "asymptomatic_") if expect[name] == "irreversible_pulpitis" else ("",)
        return any(form + expect[name] in answers for form in forms)

    if case["kind"] == "mimic":
        return result["alerts"] and "pulpitis" not in pulpal and pulpal != "pulp_necrosis"
    if case["kind"] == "hard":
        return result["alerts"] or pulpal == expect.get("pulpal")
    return all(map(right, expect))


def random_charts(count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        chart = {}
        for key in KEYS.values():
            if rng.random() < {"deciding": 0.45, "supporting": 0.12, "sign": 0.04}[key.role]:
                chart[key.name] = rng.choice(key.values) if key.values else rng.uniform(key.number.low, 41)
        yield chart


def test_adding_a_red_flag_never_lowers_urgency():
    flags = [(key.name, "yes") for key in KEYS.values() if key.section == "Red flags" and key.values]
    flags += [("temperature_c", 39), ("swelling", "diffuse"), ("swelling", "neck"), ("avulsion", "yes")]
    for chart in random_charts(150, 1):
        before = URGENCIES.index(DIAGNOSER.answers(chart)["urgency"])
        for name, value in flags:
            if name not in chart:
                assert URGENCIES.index(DIAGNOSER.answers(chart | {name: value})["urgency"]) >= max(before, 1), chart


def test_a_pulp_that_answers_no_test_is_never_called_pulpitis():
    for chart in random_charts(600, 2):
        silent = {test: "no_response" for test in ("cold", "heat", "ept") if test in chart}
        assert "pulpitis" not in DIAGNOSER.answers(chart | silent)["pulpal"], chart


def test_recording_a_deciding_test_stays_within_what_was_possible():
    for chart in random_charts(250, 3):
        before = report(**chart)
        for key in DECIDING:
            for value in key.could_be.get(chart[key.name], ()) if key.name in chart else key.values:
                after = DIAGNOSER.answers(chart | {key.name: value})
                for name in ("pulpal", "apical"):
                    assert after[name] in (*before[name]["possible"], "undetermined"), (chart, key.name, value)


def test_every_chart_gets_advice_and_an_open_pulp_says_why():
    for chart in random_charts(400, 4):
        result = report(**chart)
        assert result["recommendations"], chart
        if result["pulpal"]["diagnosis"] == "undetermined":
            assert result["next_tests"] or result["alerts"] or result["reasons"], chart
            assert len(result["pulpal"]["possible"]) > 1, chart
        strengths = [fired["strength"] for fired in result["fired"]]
        assert strengths == sorted(strengths, reverse=True)


def test_lingering_or_unprovoked_pain_is_never_reversible():
    for number, chart in enumerate(random_charts(600, 5)):
        sign = [{"spontaneous_pain": "mild"}, {"night_pain": "yes"}, {"cold": "lingering"}][number % 3]
        assert DIAGNOSER.answers(chart | sign)["pulpal"] != "reversible_pulpitis", chart


@pytest.mark.parametrize("seconds", [2, 4, 5, 7])
@pytest.mark.parametrize("guard", [{"apical_radiolucency": "yes"}, {"multiple_teeth": "yes", "caries": "none"}])
def test_a_guard_holds_when_its_condition_is_only_mostly_true(seconds, guard):
    chart = {"cold": "exaggerated", "lingering_seconds": seconds, "percussion": "none", "caries": "shallow"}
    assert DIAGNOSER.answers(chart | guard)["pulpal"] == "undetermined"


def test_an_empty_chart_is_undetermined_and_asks_for_a_cold_test():
    result = report()
    assert (result["pulpal"]["diagnosis"], result["apical"]["diagnosis"]) == ("undetermined", "undetermined")
    assert (result["antibiotics"], result["alerts"], result["next_tests"][0]) == (None, [], "cold")


def test_a_score_spans_what_the_missing_tests_could_give():
    score = report(cold="exaggerated", bite_pain="yes")["scores"]["irreversible_pulpitis"]
    assert score["low"] < 0.5 < score["high"]


def test_a_test_that_is_not_possible_is_never_asked_for():
    tests = report(cold="not_possible", percussion="not possible")["next_tests"]
    assert tests[0] == "ept"
    assert {"cold", "percussion"}.isdisjoint(tests)


@pytest.mark.parametrize(
    ("chart", "test"),
    [
        ({"cold": "exaggerated", "percussion": "none"}, "caries"),
        ({"cold": "lingering"}, "percussion"),
        ({"root_treatment": "completed", "percussion": "none"}, "apical_radiolucency"),
        ({"cold": "no_response", "percussion": "none", "apical_radiolucency": "no"}, "ept"),
    ],
)
def test_the_first_next_test_is_the_one_that_settles_it(chart, test):
    assert report(**chart)["next_tests"][0] == test


def test_an_open_diagnosis_says_what_each_result_of_the_next_test_would_give():
    diagnosis = DIAGNOSER.diagnose({"cold": "normal", "percussion": "none"})
    assert wording.hinges(diagnosis) == [
        "The pulp waits on the caries depth: “none” or “shallow” gives normal pulp; “deep” gives reversible pulpitis; "
        "“pulp” gives asymptomatic irreversible pulpitis."
    ]


def test_assumptions_are_listed_named_in_the_advice_and_keep_possible_wide():
    result = report(cold="exaggerated", caries="shallow", percussion="none", night_pain="no")
    assert result["pulpal"]["diagnosis"] == "reversible_pulpitis"
    assert "spontaneous_pain" in result["assumed"]
    assert {"night_pain", "pregnant"}.isdisjoint(result["assumed"])
    assert "provided there is no unprovoked pain" in result["recommendations"][-1]["text"]
    assert "symptomatic_irreversible_pulpitis" in result["pulpal"]["possible"]
    assert result["next_tests"] == []
    assert all(score["low"] == score["high"] for score in result["scores"].values())


def test_the_smallest_change_does_change_the_diagnosis():
    chart = {"cold": "exaggerated", "lingering_seconds": 6, "caries": "deep", "percussion": "none"}
    changes = report(**chart)["would_change"]
    assert (changes[0]["key"], changes[0]["value"]) == ("lingering_seconds", 10)
    for change in changes:
        assert DIAGNOSER.answers(chart | {change["key"]: change["value"]})[change["output"]] == change["diagnosis"]


def test_reasons_name_the_findings_and_every_rule_that_fired_is_listed():
    result = report(cold="no_response", ept="no_response", percussion="none", apical_radiolucency="yes")
    reason = next(reason for reason in result["reasons"] if reason["block"] == "pulpal")
    assert reason["text"] == (
        "Pulp necrosis, from cold test: no response; electric pulp test: no response; apical radiolucency."
    )
    assert {"apical_support", "other_support", "necrosis"} <= {fired["rule"] for fired in result["fired"]}


def test_threads_get_the_answers_of_single_calls():
    charts = list(random_charts(60, 6))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda chart: report(**chart), charts)) == [report(**chart) for chart in charts]
