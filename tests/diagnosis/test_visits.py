"""One patient with several teeth."""

import json

import pytest
import yaml

import dss
from dss.model.tooth import TEETH
from dss.reports import render

DIAGNOSER = dss.Diagnoser()
SOUND = {"cold": "normal", "percussion": "none", "caries": "none"}
HOT = {"cold": "lingering", "percussion": "tender", "caries": "deep"}
DEEP = SOUND | {"caries": "deep"}
DEAD = {"cold": "no_response", "percussion": "tender", "apical_radiolucency": "yes"}
VISIT = """
reference: chart 1042
date: 2027-01-04
age: 41
anticoagulants: yes
spontaneous_pain: 7/10
teeth:
  FDI 45: {cold: normal, percussion: none, caries: none}
  FDI 46: {cold: lingering, percussion: tender, caries: deep}
"""


def visit(*teeth, **general):
    charts = {f"FDI {44 + n}": chart for n, chart in enumerate(teeth)}
    return DIAGNOSER.diagnose({**general, "teeth": charts}).report


def pulps(report):
    return [tooth.pulpal.diagnosis for tooth in report.teeth]


def ids(entries):
    return [entry.id for entry in entries]


def test_the_command_names_the_culprit_and_clears_its_neighbour(cli, tmp_path):
    (path := tmp_path / "visit.yaml").write_text(VISIT)
    report = json.loads(cli("diagnose", "--symptoms", path, "--format", "json").out)
    assert (report["culprit"], report["tooth"], report["severity"]) == ("46", "46", "severe")
    assert (report["reference"], report["date"], report["urgency"]) == ("chart 1042", "2027-01-04", "same_day")
    assert report["drugs"]["suggested"] == ["paracetamol"]
    cleared, culprit = report["teeth"]
    assert (cleared["pulpal"]["diagnosis"], cleared["pulpal"]["certainty"]) == ("normal_pulp", "confirmed")
    assert [advice["id"] for advice in cleared["recommendations"]] == ["no_pulp_treatment"]
    assert culprit["pulpal"] == report["pulpal"] and "no_pulp_treatment" not in str(report["recommendations"])
    text = cli("diagnose", "--symptoms", path).out
    assert "LR6), which explains the complaint" in text and "FDI 45       Pulp: normal pulp" in text


@pytest.mark.parametrize("order", [1, -1])
def test_once_a_tooth_explains_the_pain_the_others_are_judged_on_their_own_tests(order, opens_the_pulp):
    report = visit(*[DEEP, HOT, SOUND][::order], spontaneous_pain="severe", night_pain="yes")
    assert pulps(report)[::order] == ["reversible_pulpitis", "symptomatic_irreversible_pulpitis", "normal_pulp"]
    assert (report.culprit, [opens_the_pulp(tooth) for tooth in report.teeth]) == ("45", [False, True, False])


def test_two_teeth_that_could_explain_it_are_both_named(opens_the_pulp):
    report = visit(HOT, SOUND, DEAD, spontaneous_pain="moderate")
    assert (report.culprit, report.tooth, report.suspects) == (None, None, ["44", "46"])
    assert ("several_suspects" in ids(report.alerts), report.pulpal.diagnosis) == (True, "undetermined")
    unsure = visit(DEEP, DEEP, spontaneous_pain="moderate")
    assert pulps(unsure) == ["undetermined"] * 2 and not any(map(opens_the_pulp, unsure.teeth))


def test_when_no_tooth_explains_it_the_teeth_are_cleared_and_the_pain_still_counts():
    report = visit(SOUND, SOUND | {"percussion": "mild"}, spontaneous_pain="severe")
    assert (report.culprit, pulps(report), report.urgency) == (None, ["normal_pulp"] * 2, "same_day")
    assert "possibly_not_dental" in ids(report.alerts) and "pain_relief" in ids(report.recommendations)


def test_a_check_up_has_no_culprit_and_no_alert():
    report = visit(SOUND, DEEP)
    assert (report.culprit, report.alerts, report.urgency, report.antibiotics) == (None, [], "soon", False)
    assert "selective_removal" in ids(report.teeth[1].recommendations)


def test_a_tooth_that_tests_normally_is_the_control():
    silent = {"cold": "no_response", "caries": "deep", "percussion": "none"}
    alone, controlled = DIAGNOSER.diagnose(silent).report, visit(SOUND, silent).teeth[1]
    assert (alone.pulpal.diagnosis, "control_tooth" in alone.next_tests) == ("undetermined", True)
    assert (controlled.pulpal.diagnosis, "control_tooth" in controlled.next_tests) == ("pulp_necrosis", False)
    assert pulps(visit(SOUND | {"cold": "no_response"}, silent | {"percussion": "tender"}))[1] == "undetermined"


def test_the_neighbour_of_an_injured_tooth_is_not_opened_on_a_silent_test(opens_the_pulp):
    report = visit({"injury": "enamel_fracture"}, {"cold": "no_response", "percussion": "tender"})
    assert not opens_the_pulp(report.teeth[1])


def test_what_concerns_the_patient_is_said_once_whichever_tooth_calls_for_it():
    report = visit(
        HOT | {"reproduces_pain": "yes"}, {"cold": "no_response", "sinus_tract": "yes"}, fever="yes", dysphagia="yes"
    )
    assert (report.culprit, report.urgency, report.antibiotics) == ("44", "emergency", True)
    assert ids(report.alerts).count("airway") == 1 and report.alerts[0].tooth is None
    assert "emergency_care" not in ids(report.teeth[1].recommendations)


def test_an_alert_about_another_tooth_names_it():
    diagnosis = DIAGNOSER.diagnose(
        {"night_pain": "yes", "teeth": {"LR6": HOT, "UL4": SOUND | {"crack_visible": "yes"}}}
    )
    assert [(alert.id, alert.tooth) for alert in diagnosis.report.alerts] == [("cracked_tooth", "24")]
    assert "! FDI 24: The tooth may be cracked." in render(diagnosis)


def test_one_tooth_under_teeth_is_the_same_as_a_flat_file(random_charts):
    keys = DIAGNOSER.base.vocabulary.keys
    for chart in random_charts(100, 1):
        tooth = chart.pop("tooth", "FDI 36")
        own = {name: value for name, value in chart.items() if keys[name].belongs_to == "tooth"}
        nested = {name: value for name, value in chart.items() if name not in own} | {"teeth": {tooth: own}}
        assert DIAGNOSER.diagnose(nested).report == DIAGNOSER.diagnose(chart | {"tooth": tooth}).report


def test_sound_teeth_added_to_a_visit_never_lower_its_urgency_or_get_opened(random_charts, opens_the_pulp):
    keys, order = DIAGNOSER.base.vocabulary.keys, ["routine", "soon", "same_day", "emergency"]
    for chart in random_charts(300, 2):
        chart["tooth"] = "FDI 44"
        own = {name: value for name, value in chart.items() if name != "tooth" and keys[name].belongs_to == "tooth"}
        general = {name: value for name, value in chart.items() if name not in own and name != "tooth"}
        alone, together = DIAGNOSER.diagnose(chart).report, visit(own, SOUND, SOUND, **general)
        assert order.index(together.urgency) >= order.index(alone.urgency), chart
        assert together.culprit in (None, "44") and not any(map(opens_the_pulp, together.teeth[1:])), chart


def test_all_52_teeth_fit_in_a_visit():
    teeth = {f"FDI {tooth.fdi}": HOT if tooth.fdi == "27" else SOUND for tooth in TEETH}
    report = DIAGNOSER.diagnose({"night_pain": "yes", "teeth": teeth}).report
    assert (len(report.teeth), report.culprit) == (52, "27")


@pytest.mark.parametrize(
    "teeth",
    [
        "teeth:\n  - {tooth: LR5, cold: WNL, percussion: no, caries: no}\n"
        "  - {Tooth: 46, cold: lingers, TTP: yes, caries: deep}",
        "Teeth:\n  - 4.5: {cold: normal, percussion: none, caries: none}\n"
        "  - 4.6: {cold: lingering, percussion: tender, caries: deep}",
        "notation: universal\nteeth:\n  29:\n    cold: normal\n    percussion: none\n    caries: none\n    age: 41\n"
        "  30:\n    cold: lingering\n    percussion: tender\n    caries: deep",
    ],
)
def test_teeth_may_be_written_in_the_usual_ways(teeth):
    clean, typed = (
        dss.parse_visit(text, DIAGNOSER.base.vocabulary) for text in (VISIT, VISIT.split("teeth:")[0] + teeth)
    )
    assert (typed.teeth, typed.general) == (clean.teeth, clean.general)


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ("cold: normal", "symptoms:10: cold belongs to a tooth"),
        ("tooth: FDI 46", "leave 'tooth:' out"),
        ("  LR6: {cold: normal}", "symptoms:10: the lower right first molar .* is given twice"),
        ("  14: {cold: normal}", "ambiguous"),
        ("  FDI 47: lingering", "as 'name: value' lines"),
        ("  FDI 47: {colt: normal}", "did you mean 'cold'"),
        ("  FDI 47: {tooth: FDI 48}", "name another tooth"),
        ("  FDI 47: {anticoagulants: no}", "given with two values"),
        ("images: [{tooth: FDI 46}]", "file name"),
        ("images: [{file: a.png, teeth: 46}]", "unknown image option"),
        (f"images: [{', '.join(['a.png'] * 41)}]", "limit of 40 images"),
    ],
)
def test_a_slip_in_a_visit_is_named(addition, message):
    with pytest.raises(dss.InputError, match=message):
        dss.parse_visit(VISIT + addition, DIAGNOSER.base.vocabulary)


@pytest.mark.parametrize(
    "written", ["2027-01-31", "31/01/2027", "1/31/2027", "31 Jan 2027", "2027-01-31 09:30", "31.1.2027"]
)
def test_a_date_is_read_in_any_plain_form(written):
    assert DIAGNOSER.diagnose({"date": written}).report.date == "2027-01-31"


@pytest.mark.parametrize("written", ["04/01/2027", "January 2027", "31/01/27", "Monday", "2027-02-30"])
def test_a_date_that_is_not_plain_is_refused(written):
    with pytest.raises(dss.InputError, match="year-month-day"):
        DIAGNOSER.diagnose({"date": written})


def test_images_start_from_the_files_folder_and_every_one_given_is_read(cli, tmp_path, examples):
    (tmp_path / "films").mkdir()
    (tmp_path / "films" / "a.png").write_bytes((examples / "periapical.png").read_bytes())
    (path := tmp_path / "visit.yaml").write_text(VISIT + "images:\n  - {file: films\\a.png, tooth: FDI 46}\n")
    more = ["--image", examples / "periapical.png", "--image", tmp_path / "films"]
    report = json.loads(cli("diagnose", "--symptoms", path, *more, "--format", "json").out)
    assert [image["name"] for image in report["images"]] == ["a.png", "periapical.png", "films"]
    assert {finding["image"] for finding in report["findings"]} == {0, 1, 2}


def test_a_visit_that_came_as_text_opens_no_file(examples):
    text = yaml.safe_dump({"images": [str(examples / "periapical.png")]})
    with pytest.raises(dss.InputError, match="was not sent"):
        DIAGNOSER.diagnose(dss.parse_visit(text, DIAGNOSER.base.vocabulary))


def test_a_recall_without_pulp_tests_suspects_no_quiet_tooth():
    teeth = {"UR6": {"caries": "shallow"}, "LR7": {"restoration": "filling"}}
    quiet, painful = (dss.diagnose({"teeth": teeth} | more).report for more in ({}, {"night_pain": "yes"}))
    assert [(t.pulpal.diagnosis, t.pulpal.certainty) for t in quiet.teeth] == [("normal_pulp", "probable")] * 2
    assert [t.pulpal.diagnosis for t in painful.teeth] == ["undetermined"] * 2
    assert "restore" in [advice.id for advice in quiet.teeth[0].recommendations]


@pytest.mark.parametrize("format", ["text", "html", "note", "referral"])
@pytest.mark.parametrize(
    ("chart", "condition"),
    [
        ({"tooth": "LR8", "partly_erupted": "yes", "swelling": "localised"}, "probable pericoronitis"),
        ({"ulcer_weeks": 5}, "possible cancer"),
        ({"tooth": "UR1", "age": 20, "injury": "lateral luxation"}, "lateral luxation"),
    ],
)
def test_another_condition_takes_the_place_of_an_undetermined_pulp(chart, condition, format):
    page = dss.reports.render(dss.diagnose(chart), format).lower().partition("<details>")[0]
    assert condition in page
    assert "undetermined" not in page


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("tooth: FDI 24\ncold: normal\ntooth: FDI 26\n", "under 'teeth:'"),
        ("FDI 24:\n  cold: normal\n", "under 'teeth:'"),
        ("teeth:\n- FDI 24:\n  cold: normal\n", "indented under it"),
        ("teeth:\n  FDI 24: {cold: , swelling: localised, pus}\n", "'pus' has no value"),
        ("teeth:\n  FDI 24: {cold:normal}\n", "a space after the colon"),
    ],
)
def test_a_fault_of_layout_is_told_how_to_mend(text, how):
    with pytest.raises(dss.InputError, match=how):
        dss.parse_visit(text, dss.load_rules().vocabulary)


def test_a_culprit_without_a_diagnosis_is_only_the_likeliest():
    teeth = {"FDI 46": {"cold": "no_response", "restoration": "filling"}, "FDI 45": {"cold": "normal"}}
    diagnosis = dss.diagnose({"spontaneous_pain": "moderate", "teeth": teeth})
    assert (diagnosis.report.culprit, diagnosis.pulpal) == ("46", "undetermined")
    assert "the likeliest cause" in dss.reports.render(diagnosis)
