import itertools
from pathlib import Path

import pytest

from dss import workbench
from dss.workbench import add_rule, check, records, remove_rules, set_cells, set_curve

REVERSIBLE = {"reversible_pulpitis": "yes", "irreversible_pulpitis": "no"}
IRREVERSIBLE = {"reversible_pulpitis": "no", "irreversible_pulpitis": "yes"}


def found(texts):
    return {(problem.kind, problem.rule) for problem in check(texts)}


def line_of(texts, problem):
    return texts[Path(problem.file).name].splitlines()[problem.line - 1].strip()


def with_rules(texts, block, **rules):
    for rule, (condition, then) in rules.items():
        cells = {"say": then, "source": "Us"} if block in ("alerts", "recommendations") else {"then": then}
        texts = add_rule(texts, block, rule, {"if": condition, **cells})
    return texts


def test_the_shipped_rules_are_clean(cli):
    result = cli("rules", "check")
    assert (result.code, result.out.endswith("0 errors, 0 warnings.\n"), result.out.count("\n")) == (0, True, 1)


def test_every_problem_is_listed_at_once_on_its_own_line(texts):
    edited = set_cells(texts, "pulpitis", {"1": IRREVERSIBLE, "300": REVERSIBLE, "400": REVERSIBLE})
    edited = add_rule(remove_rules(edited, "pulpitis", ["12"]), "pulpitis", "twin", records(texts, "pulpitis")["200"])
    edited = with_rules(edited, "alerts", typo=("feverr", "Hot."), dead=("cold is normal and cold is lingering", "No."))
    problems = check(edited)
    assert {(problem.kind, line_of(edited, problem).partition(":")[0]) for problem in problems} == {
        *(("milder", rule) for rule in ("1", "300", "400")),
        *[("gap", "11"), ("duplicate", "twin"), ("unreadable", "typo"), ("never fires", "dead")],
    }
    by_kind = {problem.kind: problem for problem in problems}
    assert by_kind["unreadable"].message.endswith("did you mean 'fever'?")
    assert by_kind["gap"].suggestion.endswith("medium | medium | mild | mild | mild | no | extreme | extreme")


def test_a_wrong_wide_rule_is_blamed_and_not_the_many_that_it_overlaps(texts):
    cells = dict.fromkeys(records(texts, "pulpitis")["1"], "any") | REVERSIBLE
    cells |= {"deep_cavity": "high", "shallow_cavity": "low", "continuous_pain": "severe"}
    assert found(add_rule(texts, "pulpitis", "wide", cells)) == {("contradiction", "wide"), ("milder", "wide")}


def test_a_lower_step_on_the_same_side_of_the_line_is_only_a_warning(texts):
    problems = check(set_cells(texts, "pulpitis", {"19": IRREVERSIBLE}))
    assert {(problem.kind, problem.rule, problem.severity) for problem in problems} == {("milder", "19", "warning")}


def test_each_deleted_row_of_the_table_is_an_error(texts):
    problems = check(remove_rules(texts, "pulpitis", ["19", "300"]))
    assert [(problem.kind, problem.severity) for problem in problems] == [("gap", "error")] * 2


def test_a_rule_that_cannot_be_read_is_not_also_a_gap(texts):
    assert found(set_cells(texts, "pulpitis", {"12": {"swelling": "mlid"}})) == {("unreadable", "12")}


def test_narrow_curves_leave_a_gap_between_them(texts):
    for term, centre in (("mild", 0), ("moderate", 0.5)):
        texts = set_curve(texts, "pulpitis", "continuous_pain", term, f"bell of width 0.05 at {centre}")
    (problem,) = check(texts)
    assert problem.kind == "gap" and 0.1 < float(problem.message.split("continuous_pain ")[1][:4]) < 0.4


def test_the_time_of_lingering_can_be_moved_alone(texts):
    assert check(set_curve(texts, "vocabulary", "lingering_seconds", "long", "rises from 16 to 28")) == []


def test_swapped_curves_make_a_worse_symptom_milder(texts):
    texts = set_curve(texts, "pulpitis", "swelling", "mild", "bell of width 0.21233 at 1")
    texts = set_curve(texts, "pulpitis", "swelling", "severe", "bell of width 0.21233 at 0")
    assert {kind for kind, _ in found(texts)} == {"milder"}


def test_only_rules_that_cannot_fire_are_called_so(texts):
    edited = with_rules(
        texts,
        "alerts",
        through_facts=("vital and root_treatment is completed", "A."),
        numbers=("age is above 60 and age is below 18", "B."),
        choice=("urgency is soon and urgency is routine", "C."),
        score=("irreversible_pulpitis is above 0.9", "D."),
        temperature=("temperature_c is above 100", "E."),
        rare=("age is at least 99 and age is at most 99 and pregnant and calcified and silent_test and avulsion", "F."),
        assumed=("vital and cold is unknown and not fever", "G."),
    )
    dead, beyond = ("through_facts", "numbers", "choice"), ("score", "temperature")
    assert found(edited) == {*(("never fires", rule) for rule in dead), *(("cut-off", rule) for rule in beyond)}


def test_chained_blocks_are_checked_with_an_example_patient(texts):
    edited = with_rules(
        remove_rules(texts, "apical", ["normal"]), "pulpal", ours=("calcified", "pulpal is pulp_necrosis")
    )
    edited = set_cells(edited, "urgency", {"injury": {"if": "recent_trauma and not numb_lip"}})
    problems = {problem.kind: problem for problem in check(edited)}
    assert problems.keys() == {"gap", "contradiction", "milder"}
    assert "no rule speaks of apical for a patient with" in problems["gap"].message
    assert problems["contradiction"].rule == "ours" and "calcification" in problems["contradiction"].message
    assert "same_day with 'no numbness of lip or chin' but soon" in problems["milder"].message


def test_a_fact_that_has_lost_its_rule_is_named_once(texts):
    problems = [problem for problem in check(remove_rules(texts, "evidence", ["deep_pocket"])) if problem.kind != "gap"]
    assert [problem.message for problem in problems] == ["no rule concludes deep_pocket"]


def test_a_cycle_is_named(texts):
    (problem,) = check(with_rules(texts, "evidence", loop=("pulpal is normal_pulp", "tender")))
    assert problem.kind == "cycle" and "tender" in problem.message and problem.line


def test_missed_emergencies_are_errors_in_every_command(cli, edited_rules):
    folder = edited_rules("urgency.yaml", "if: airway_at_risk or spreading_infection", "if: spreading_infection")
    checked, tested = cli("rules", "check", folder), cli("rules", "test", folder)
    assert (checked.code, tested.code) == (2, 2)
    assert "error (emergency)" in checked.out and "dysphagia" in checked.out and "dysphagia" in tested.err


def test_an_unused_finding_is_only_a_warning(cli, edited_rules):
    result = cli("rules", "check", edited_rules("vocabulary.yaml", "  History:", "  History:\n    bruxism: {}"))
    assert result.code == 0 and "warning (unused): no rule reads bruxism" in result.out


def test_a_rule_file_cannot_run_code(texts, tmp_path):
    mark = tmp_path / "ran"
    (problem,) = check({**texts, "x.yaml": f"version: !!python/object/apply:os.mkdir ['{mark}']\n"})
    assert "tags" in problem.message and not mark.exists()


def test_one_fault_is_found_among_ten_times_as_many_rules(texts):
    names = [f"x{n}" for n in range(8)]
    curves = "{a: falls from 0 to 0.5, b: rises from 0 peaks at 0.5 and ends at 1, c: rises from 0.5 to 1}"
    lines = ["version: 1", "inputs:", *(f"  {name}: {{from: pain_grade, terms: {curves}}}" for name in names)]
    lines += [f"outputs: {{load: {{terms: {curves}}}}}", "rules:"]
    for number, cells in enumerate(itertools.product("abc", repeat=8)):
        lines.append(f"  {number}: {' | '.join(cells)} -> {'c' if cells.count('c') > 2 and number != 5831 else 'a'}")
    promise = f"version: 1\npromises: {{load: {{rises_with: [{', '.join(names)}]}}}}\n"
    assert found({**texts, "big.yaml": "\n".join(lines), "cases-big.yaml": promise}) == {("milder", "5831")}


GAPPED = """[System]
Name='gapped'
Type='mamdani'
NumInputs=1
NumOutputs=1
NumRules=2
AndMethod='min'
OrMethod='max'
ImpMethod='min'
AggMethod='max'
DefuzzMethod='centroid'
[Input1]
Name='x'
Range=[0 1]
NumMFs=2
MF1='low':'trimf',[0 0 0.5]
MF2='high':'trimf',[0.5 1 1]
[Output1]
Name='y'
Range=[0 1]
NumMFs=2
MF1='low':'trimf',[0 0 0.5]
MF2='high':'trimf',[0.5 1 1]
[Rules]
1, 1 (1) : 1
2, 2 (1) : 1
"""


def test_a_fis_file_is_checked_for_gaps_and_cut_offs(cli, tmp_path):
    (path := tmp_path / "gapped.fis").write_text(GAPPED)
    result = cli("rules", "check", path, "--cut-off", "y=0.9")
    assert result.code == 2
    assert "at x 0.5" in result.out and "only runs from 0.1667 to 0.8333, so a cut-off of 0.9" in result.out


@pytest.mark.parametrize(
    "text", ["", "version: 1\nrules: [", "version: 3\n", "- a\n", "version: 1\nrules:\n  a: b\n  a: c"]
)
def test_a_broken_file_is_a_problem_and_never_a_crash(texts, text):
    problems = workbench.check({**texts, "alerts.yaml": text})
    assert any(problem.file == "alerts.yaml" and problem.severity == "error" for problem in problems)


def test_a_drug_that_no_caution_names_is_pointed_out(texts):
    (problem,) = check(set_cells(texts, "formulary", {"antibiotics": {"choices": "amoxycillin, metronidazole"}}))
    assert (problem.kind, problem.rule) == ("drug", "antibiotics") and "'amoxicillin'" in problem.message
