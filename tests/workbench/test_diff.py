import dataclasses

import numpy as np

import dss
from dss import workbench
from dss.diagnosis.evaluator import Evaluator
from dss.knowledge.base import parse_rules
from dss.model.visit import ToothChart
from dss.workbench.sample import draw


def test_a_sample_gets_the_answers_of_single_diagnoses():
    base = dss.load_rules()
    sample, evaluator = draw([base], 300), Evaluator(base)
    results = evaluator.diagnose_cohort(sample.rows(evaluator.compiler), index_only=True)
    visits = [dss.Visit(teeth=(ToothChart(None, sample.chart(patient)),)) for patient in range(len(sample))]
    reports = dss.Diagnoser(base).reports(visits, explain=False)
    pulps = [evaluator.values["pulpal"][index] for index in results.answers["pulpal"]]
    assert pulps == [report.pulpal.diagnosis for report in reports]
    assert len(set(pulps)) == 8


def test_one_row_shows_the_patients_whom_it_moves(texts, overruled):
    old, new = parse_rules(texts), parse_rules(workbench.set_cells(texts, "pulpitis", overruled))
    diff = workbench.diff(old, new)
    (change,) = diff.changes
    assert change.text.startswith("Row 19 of “The pulpitis table”: reversible score was “possibly” and is now")
    assert diff.concerns[0].subject == "more invasive" and diff.concerns[0].old == "restoration"
    assert {shift.subject for shift in diff.concerns} <= {"more invasive", "lost safeguard"}
    first = next(shift for shift in diff.shifts if shift.subject == "pulpal")
    assert (first.old, first.new) == ("reversible pulpitis", "symptomatic irreversible pulpitis")
    assert 0 < first.count <= diff.affected < diff.patients / 50
    assert "caries depth: deep" in first.examples[0] and "heat" in first.examples[0]
    assert dataclasses.asdict(workbench.diff(old, new)) == dataclasses.asdict(diff)


def test_a_new_finding_and_its_advice_reach_the_sample_in_both_directions(texts):
    vocabulary = texts["vocabulary.yaml"].replace("  History:", "  History:\n    bruxism: {}")
    rule = {"if": "bruxism", "say": "Offer a night guard.", "source": "Us"}
    old = parse_rules(texts)
    new = parse_rules(workbench.add_rule({**texts, "vocabulary.yaml": vocabulary}, "recommendations", "guard", rule))
    (gained,), (lost,) = workbench.diff(old, new).shifts, workbench.diff(new, old).shifts
    assert (gained.subject, gained.old, gained.new) == ("recommendation guard", "", "Offer a night guard.")
    assert (lost.old, lost.new, lost.count) == ("Offer a night guard.", "", gained.count)
    assert all("bruxism" in example for example in gained.examples)


def test_the_command_compares_folders_versions_and_unsaved_edits(cli, clinic):
    assert cli("rules", "diff", "shipped", clinic).out == "The rules are the same.\n"
    path = clinic / "vocabulary.yaml"
    path.write_text(path.read_text(encoding="utf-8").replace("rises from 3 to 15", "rises from 9 to 30"), "utf-8")
    result = cli("rules", "diff", "--rules", clinic)
    assert "was “from 9 (give or take 6)” and is now “from 19.5 (give or take 10.5)”" in result.out
    assert "Pulp: reversible pulpitis instead of symptomatic irreversible pulpitis." in result.out
    assert cli("rules", "diff", 1, clinic, "--rules", clinic).out == result.out
    assert "has no version 7" in cli("rules", "diff", 7, "--rules", clinic).err
    whole = cli("rules", "diff", "--rules", clinic, "--all").out
    assert result.out.count("\n") < 40 < whole.count("\n") and "--all" in result.out and "--all" not in whole


def test_reworded_advice_is_not_counted_as_another_answer(texts):
    reworded = texts["recommendations.yaml"].replace("Call the emergency services", "Call 999")
    diff = workbench.diff(parse_rules(texts), parse_rules({**texts, "recommendations.yaml": reworded}))
    assert (diff.overturned, diff.settled) == (0, 0) and diff.affected
    assert "would keep their answers" in str(diff) and "another urgency" not in str(diff)


def test_a_simulated_tooth_has_a_whole_number_for_its_place():
    places = draw([dss.load_rules()], 2000).columns["tooth_position"]
    assert set(places[~np.isnan(places)]) == set(range(1, 9))
