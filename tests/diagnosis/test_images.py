"""What an image may and may not do, with plugins that see what the test tells them to."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import dss
from dss.reports import render

PIXELS = np.zeros((300, 400), np.float32)
TEETH = [dss.Finding("tooth", 1, (x, 20, x + 100, 280), tooth) for x, tooth in ((50, "35"), (150, "36"), (250, None))]
SENSITIVE = {"cold": "exaggerated", "percussion": "none"}
BORDERLINE = SENSITIVE | {"percussion": "severe"}
"""Reversible with a shallow cavity, irreversible with a deep one."""
DEAD = {"cold": "no_response", "ept": "no_response", "percussion": "none"}
KINDS = ("tooth", "caries", "root_fracture", "mb2_canal", "apical_lesion", "root_filling", "calculus")


def plugin(analyze, kinds=KINDS, simulated=False):
    info = dss.PluginInfo("made up", "1", ("panoramic", "periapical", "bitewing", "cbct"), kinds, simulated=simulated)
    return SimpleNamespace(dss_describe=dss.hookimpl(lambda: info), dss_analyze=dss.hookimpl(analyze))


def seeing(*findings, **options):
    return plugin(lambda scan: dss.Reading([*TEETH, *findings]), **options)


def lesion(deep, tooth=1, probability=0.9):
    x = TEETH[tooth].box[0]
    return dss.Finding("caries", probability, (x + 70, 40, x + 100, 70), within=TEETH[tooth], details={"deep": deep})


def at_apex(kind, probability=0.95, tooth=1):
    x = TEETH[tooth].box[0]
    return dss.Finding(kind, probability, (x + 30, 240, x + 70, 280), within=TEETH[tooth])


def diagnose(chart, plugins, modality="periapical", at=None):
    return dss.Diagnoser(host=dss.Host(plugins)).diagnose(chart, dss.Scan(PIXELS, modality, at=at))


def ids(diagnosis, part="recommendations"):
    return [entry["id"] for entry in diagnosis.fields[part]]


@pytest.mark.parametrize(
    ("modality", "tooth", "at", "taken"),
    [
        ("periapical", None, None, [1]),
        ("periapical", None, (100, 200), [0]),
        ("periapical", "FDI 35", None, [0]),
        ("periapical", "FDI 47", None, []),
        ("panoramic", "FDI 36", None, [1]),
        ("panoramic", "FDI 37", None, []),
        ("panoramic", "FDI 37", (300, 200), [2]),
        ("panoramic", "FDI 36", (100, 200), []),
        ("panoramic", "FDI 36", (300, 200), []),
        ("panoramic", None, None, []),
        ("panoramic", None, (399, 5), []),
        ("bitewing", None, None, []),
    ],
)
def test_only_findings_on_the_tooth_in_question_reach_the_rules(modality, tooth, at, taken):
    plugins = {"caries-cnn": seeing(*(lesion(0.1, tooth) for tooth in range(3)))}
    result = diagnose(SENSITIVE | {"tooth": tooth}, plugins, modality, at)
    lesions = [finding for finding in result.fields["findings"] if finding["kind"] == "caries"]
    assert [n for n in range(3) if lesions[n]["used"]] == taken
    assert (result.report.scores == dss.diagnose(SENSITIVE).report.scores) != bool(taken)


def test_the_probabilities_of_a_lesion_and_of_its_depth_enter_as_degrees():
    def score(probability, deep):
        return (
            diagnose(BORDERLINE, {"any": seeing(lesion(deep, 1, probability))})
            .report.scores["irreversible_pulpitis"]
            .low
        )

    for scores in (
        [score(p, 0.95) for p in (0.31, 0.6, 0.8, 0.99)],
        [score(0.99, deep) for deep in (0.1, 0.4, 0.7, 0.95)],
    ):
        assert scores == sorted(set(scores))


@pytest.mark.parametrize(
    "chart", [BORDERLINE, {"cold": "normal"}, {"cold": "normal", "night_pain": "yes"}, {"night_pain": "yes"}]
)
@pytest.mark.parametrize("caries", [None, "present"])
def test_the_image_alone_never_makes_it_irreversible(chart, caries):
    result = diagnose(chart | {"caries": caries}, {"any": seeing(lesion(0.99, 1, 0.99))})
    assert ("irreversible" in result.pulpal) == ("irreversible" in dss.diagnose(chart | {"caries": caries}).pulpal)
    assert "irreversible" in result.pulpal or ("confirm_depth" in ids(result) and "caries" in result.report.next_tests)


def test_a_third_party_apical_lesion_changes_the_apical_diagnosis():
    assert diagnose(DEAD, {"stranger": seeing()}).apical == "undetermined"
    report = diagnose(DEAD, {"stranger": seeing(at_apex("apical_lesion"))}).report
    assert (report.apical.diagnosis, report.apical.certainty) == ("asymptomatic_apical_periodontitis", "probable")
    assert "an apical lesion on the film" in report.reasons[-1].text and "the apex" not in report.not_assessed
    vital = diagnose(
        {"cold": "normal", "percussion": "none", "caries": "none"}, {"stranger": seeing(at_apex("apical_lesion"))}
    )
    assert (vital.pulpal, vital.apical, ids(vital, "alerts")) == (
        "normal_pulp",
        "undetermined",
        ["conflicting_findings"],
    )


@pytest.mark.parametrize(
    ("kind", "chart"),
    [
        ("apical_lesion", DEAD | {"apical_radiolucency": "no"}),
        ("root_filling", {"root_treatment": "none"}),
        ("root_filling", SENSITIVE),
    ],
)
def test_where_the_chart_disagrees_it_counts_and_the_report_says_so(kind, chart):
    result, without = diagnose(chart, {"stranger": seeing(at_apex(kind))}), dss.diagnose(chart)
    assert (result.pulpal, result.apical, ids(result, "alerts")) == (without.pulpal, without.apical, ["film_disagrees"])


def test_a_finding_that_no_rule_reads_is_neither_used_nor_assessed(edited_rules):
    folder = edited_rules()
    (folder / "vocabulary.yaml").write_text(
        (folder / "vocabulary.yaml").read_text("utf-8").replace("kind: apical_lesion", "kind: cyst"), "utf-8"
    )
    host = dss.Host({"stranger": seeing(at_apex("apical_lesion"), at_apex("calculus"))})
    report = dss.Diagnoser(folder, host).diagnose(DEAD, dss.Scan(PIXELS, "periapical")).report
    assert [mark.used for mark in report.findings if mark.kind != "tooth"] == [False, False]
    assert "the apex" in report.not_assessed


def test_the_chart_outranks_the_image():
    plugins = {"any": seeing(lesion(0.99))}
    chart = BORDERLINE | {"caries": "shallow"}
    assert diagnose(chart, plugins).fields["scores"] == dss.diagnose(chart).fields["scores"]
    assert diagnose(chart, plugins).pulpal == "reversible_pulpitis"


def test_finding_nothing_proves_nothing():
    result = diagnose(SENSITIVE, {"caries-cnn": seeing()}).fields
    assert (result["pulpal"], result["next_tests"]) == (
        dss.diagnose(SENSITIVE).fields["pulpal"],
        ["caries", "lingering_seconds"],
    )
    assert result["not_assessed"] == ["bone", "resorption"]
    assert diagnose({"root_treatment": "completed", "percussion": "none"}, {"any": seeing()}).apical == "undetermined"


def test_a_simulated_model_never_lowers_a_suspicion_or_raises_an_alert():
    found = [at_apex(kind, 0.99) for kind in ("root_fracture", "apical_lesion", "root_filling", "mb2_canal")]
    plugins = {"simulated": seeing(lesion(0.01), *found, simulated=True)}
    for chart in (
        BORDERLINE,
        DEAD,
        {"probing": "isolated_deep"},
        {"root_treatment": "completed", "percussion": "tender"},
    ):
        result, without = diagnose(chart, plugins, "cbct", (200, 150)).report, dss.diagnose(chart).report
        assert (result.scores, result.alerts) == (without.scores, without.alerts)
        assert (result.pulpal.candidates, result.apical.candidates) == (
            without.pulpal.candidates,
            without.apical.candidates,
        )


def test_mb2_advice_depends_on_the_root_treatment():
    plugins = {"canal-unet": seeing(dss.Finding("mb2_canal", 0.9, (190, 90, 195, 95), note="2 mm palatal to MB1"))}
    before = diagnose({"cold": "lingering"}, plugins, "cbct", (200, 150))
    assert "look for MB2: 2 mm palatal to MB1" in render(before).replace("\n", " ").replace("  ", "")
    failed = diagnose({"root_treatment": "completed", "sinus_tract": "yes"}, plugins, "cbct", (200, 150))
    assert "look_for_missed_mb2" in ids(failed)


def test_a_recall_gets_just_the_chart_of_its_films_and_their_advice():
    plugins = {"any": seeing(lesion(0.9, 0), at_apex("apical_lesion", tooth=0), lesion(0.2, 1))}
    scans = [dss.Scan(PIXELS, "panoramic")] * 2
    result = dss.Diagnoser(host=dss.Host(plugins)).diagnose(None, scans)
    report, text = result.report, render(result)
    assert (report.teeth, report.next_tests, report.urgency) == ([], [], "soon")
    rows = {(row.tooth, row.kind, len(row.findings)) for row in report.chart}
    assert (rows, len(report.chart)) == ({("35", "caries", 2), ("35", "apical_lesion", 2), ("36", "caries", 2)}, 3)
    advice = {each.id: each.teeth for each in report.film_advice}
    assert advice == {"confirm_depth": ["35"], "test_the_marked_apex": ["35"], "lesion_here": ["36"]}
    assert "undetermined" not in text and "FDI 35: caries, probably deep" in text


def test_each_tooth_of_a_visit_gets_its_own_findings():
    visit = {"teeth": {"FDI 35": DEAD, "FDI 36": DEAD}}
    report = diagnose(visit, {"any": seeing(at_apex("apical_lesion", tooth=0))}, "panoramic").report
    assert [tooth.apical.diagnosis for tooth in report.teeth] == ["asymptomatic_apical_periodontitis", "undetermined"]


def test_no_new_film_is_ordered_of_a_root_filling_that_is_already_on_one():
    report = diagnose({"root_treatment": "completed", "percussion": "none"}, {"any": seeing()}).report
    (advice,) = [each.text for each in report.recommendations if each.id == "see_the_apex"]
    assert "Look at it on the film" in advice


def test_a_dismissed_mark_leaves_the_evidence():
    (analysis,) = diagnose({}, {"any": seeing(at_apex("apical_lesion"))}).analyses
    assert dss.Diagnoser().diagnose(DEAD, analysis).apical == "asymptomatic_apical_periodontitis"
    assert dss.Diagnoser().diagnose(DEAD, analysis.without({3})).apical == "undetermined"


def abstain(scan):
    raise dss.Abstain("too dark")


@pytest.mark.parametrize(
    ("faulty", "reason"),
    [
        (plugin(lambda scan: 1 / 0), "ZeroDivisionError"),
        (plugin(lambda scan: exit(3)), "SystemExit"),
        (plugin(lambda scan: "caries"), "must return a Reading"),
        (plugin(abstain), "^too dark$"),
        (seeing(dss.Finding("caries", 7, (0, 0, 1, 1))), "probability of 7"),
        (seeing(dss.Finding("caries", float("nan"), (0, 0, 1, 1))), "probability of nan"),
        (seeing(dss.Finding("caries", 1, (5, 0, 1, 1))), "box"),
        (seeing(dss.Finding("caries", 1, (0, 0, 1, 1), "99")), "FDI"),
        (seeing(dss.Finding("cyst", 1, (0, 0, 1, 1))), "not declared"),
        (seeing(lesion(2)), "deep probability"),
        (plugin(lambda picture: None), "could not be loaded"),
        (SimpleNamespace(dss_analyse=dss.hookimpl(lambda scan: None)), "dss_analyse"),
    ],
)
def test_a_faulty_plugin_is_named_and_the_diagnosis_goes_on(faulty, reason):
    result = diagnose(SENSITIVE, {"bad": faulty, "caries-cnn": seeing(lesion(0.1))})
    (abstention,) = result.fields["abstentions"]
    assert abstention["plugin"] == "bad"
    assert re.search(reason, abstention["reason"])
    assert result.pulpal == "reversible_pulpitis"


def test_users_text_stays_text_in_the_reports():
    result = diagnose({"notes": "<script>alert(1)</script>\x1b[2J"} | SENSITIVE, {"caries-cnn": seeing(lesion(0.6))})
    page = render(result, "html")
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert (page.count("<svg"), page.count('src="data:image/png')) == (2, 1)
    assert not re.search(r'(src|href)="http', page)
    assert "\x1b" not in render(result)


def test_a_mark_that_was_examined_is_not_sent_for_examination_because_its_neighbour_was_too():
    teeth = {"FDI 35": {"cold": "normal", "percussion": "none"}, "FDI 36": {"cold": "lingering", "caries": "deep"}}
    chart = {"spontaneous_pain": "moderate", "teeth": teeth}
    for marked, advised in ((1, False), (2, True)):
        result = diagnose(chart, {"it": seeing(lesion(0.9, marked))}, "panoramic")
        assert ("Examine each marked tooth" in render(result, "note")) == advised


def test_a_deep_lesion_on_a_film_alone_is_cited_once_and_gets_no_contrary_advice():
    text = " ".join(render(diagnose({}, {"it": seeing(lesion(0.9))}), "text").split())
    assert "test the pulp" in text and "no pulp test" not in text and "anywhere" not in text
