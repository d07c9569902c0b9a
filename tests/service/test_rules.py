import json
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from dss import workbench
from dss.workbench.upgrading import RELEASES

CHART = {"symptoms": {"cold": "exaggerated", "lingering_seconds": 11, "percussion": "none", "caries": "shallow"}}
LONGER = {
    "block": "vocabulary",
    "variable": "lingering_seconds",
    "term": "long",
    "before": "rises from 3 to 15",
    "after": "rises from 3 to 20",
}


@pytest.fixture
def editor(connect, clinic):
    return connect(clinic, editor=True)


def reworded(folder, rule, text, block="recommendations", part="say"):
    before = workbench.records(workbench.read_files(folder), block)[rule]
    return {"block": block, "rule": rule, "before": before, "after": {**before, part: text}}


def save(client, **draft):
    return client.post("/v1/rules/versions", json={"who": "Dentist", "why": "A reason", **draft})


def pulp(client):
    return client.post("/v1/diagnose", json=CHART).json()["pulpal"]["diagnosis"]


def health_once(client, holds):
    deadline = time.monotonic() + 30
    while not holds(health := client.get("/health").json()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return health


def test_review_save_and_restore(editor, clinic):
    case = {"chart": CHART["symptoms"], "expect": {"pulpal": "symptomatic_irreversible_pulpitis"}}
    (clinic / "cases-own.yaml").write_text(json.dumps({"version": 1, "cases": {"Eleven seconds": case}}))
    review = editor.post("/v1/rules/review", json={"curves": [LONGER]}).json()
    assert review["diff"]["affected"] > 0
    assert "Eleven seconds" in [failed["name"] for failed in review["failed"]]
    assert save(editor, curves=[LONGER]).status_code == 422
    assert pulp(editor) == "symptomatic_irreversible_pulpitis"
    assert save(editor, curves=[LONGER], expected=review["rules"], accept_failures=True).json()["number"] == 3
    assert pulp(editor) == "reversible_pulpitis"
    assert save(editor, restore=2, expected=review["rules"]).status_code == 409
    assert save(editor, restore=2).json()["digest"] == review["rules"]
    assert pulp(editor) == "symptomatic_irreversible_pulpitis"
    assert [version["who"] for version in editor.get("/v1/rules/versions").json()][2:] == ["Dentist"] * 2


def test_two_people_saving_at_once_lose_nothing(editor, clinic):
    edits = [reworded(clinic, "test_a_control", "First text."), reworded(clinic, "locate_swelling", "Second text.")]
    late = reworded(clinic, "test_a_control", "Third text.")
    with ThreadPoolExecutor(2) as pool:
        assert [r.status_code for r in pool.map(lambda edit: save(editor, rules=[edit]), edits)] == [200, 200]
    assert save(editor, rules=[late]).status_code == 409
    text = (clinic / "recommendations.yaml").read_text(encoding="utf-8")
    assert ["First text." in text, "Second text." in text, "Third text." in text] == [True, True, False]


def test_rules_that_miss_an_emergency_are_refused(editor, clinic):
    edit = reworded(clinic, "airway_at_risk", "febrile", "urgency", "then")
    problems = editor.post("/v1/rules/review", json={"rules": [edit]}).json()["problems"]
    assert any(problem["severity"] == "error" for problem in problems)
    assert save(editor, rules=[edit], accept_failures=True).status_code == 422
    assert len(workbench.history(clinic)) == 1


def test_the_shipped_rules_say_how_to_get_a_copy(connect):
    editor = connect(editor=True)
    assert editor.get("/v1/rules").json()["shipped"]
    assert "dss rules init" in save(editor, curves=[LONGER]).json()["detail"]


def test_a_file_edited_by_hand_takes_effect_and_a_broken_one_leaves_the_last_good_rules(editor, clinic):
    path, first = clinic / "vocabulary.yaml", editor.get("/health").json()
    path.write_text(path.read_text(encoding="utf-8").replace(LONGER["before"], LONGER["after"]), encoding="utf-8")
    second = health_once(editor, lambda health: health["rules"] != first["rules"])
    assert pulp(editor) == "reversible_pulpitis"

    (clinic / "pulpal.yaml").write_text("rules: [")
    assert health_once(editor, lambda health: health["notice"])["rules"] == second["rules"]
    answer = editor.post("/v1/diagnose", json=CHART).json()
    assert (answer["provenance"]["rules"], "last good rules" in answer["rules_notice"]) == (second["rules"], True)
    assert "pulpal.yaml" in editor.get("/v1/rules").json()["fault"]
    assert save(editor, rules=[reworded(clinic, "locate_swelling", "Text.")]).status_code == 422

    assert save(editor, restore=1).status_code == 200
    assert editor.get("/health").json() == first


def test_the_plot_is_the_engines_own_curve(client):
    asked = {"curves": ["rises from 5 to 15"], "low": 0, "high": 20}
    assert client.post("/v1/rules/plot", json=asked).json()["curves"][0][::50] == [0, 0, 0.5, 1, 1]


def rule_edit(client, id, **fields):
    entry = next(e for e in client.post("/v1/rules/draft", json={}).json()["entries"] if e["id"] == id)
    return {"file": entry["file"], "path": entry["path"], "before": entry["fields"], "after": entry["fields"] | fields}


def test_a_problem_names_its_rule_and_field_in_plain_words(editor):
    edit = rule_edit(editor, "recommendations.yaml/rules/find_the_cause", **{"if": "pulp is irreversible pulpit"})
    (problem,) = editor.post("/v1/rules/draft", json={"change": [edit]}).json()["problems"]
    assert (problem["subject"], problem["field"]) == ("Advice “find the cause”", "if")
    assert problem["entry"] == "recommendations.yaml/rules/find_the_cause"
    assert "_" not in problem["text"] and "'reversible" not in problem["text"]


def test_a_setting_that_misses_an_emergency_is_shown_at_its_rule(editor):
    draft = editor.post("/v1/rules/draft", json={"setting": ["high_fever", "42"]}).json()
    (edit,), (at_once,) = draft["edits"], draft["problems"]
    assert at_once["text"].startswith("A patient with temperature: 40.5 is not always called an emergency.")
    rule = edit.pop("id")
    problems = editor.post("/v1/rules/review", json={"edits": [edit]}).json()["problems"]
    assert [problem["entry"] for problem in problems if problem["kind"] == "emergency"] == [rule]


def test_removing_an_emergency_alert_is_refused_at_once_in_the_words_of_the_form(editor):
    removal = rule_edit(editor, "alerts.yaml/rules/airway") | {"after": None}
    (problem,) = editor.post("/v1/rules/draft", json={"change": [removal]}).json()["problems"]
    assert (problem["subject"], problem["entry"]) == ("An emergency would be missed", None)
    assert problem["text"].startswith("A patient with trouble breathing does not always get the alert 'airway'.")


def test_the_review_says_what_stands_before_reworded_emergency_advice(editor):
    edits = [rule_edit(editor, "recommendations.yaml/rules/emergency_care", say="Ring 112.")]
    (warning,) = editor.post("/v1/rules/review", json={"edits": edits}).json()["problems"]
    assert warning["changed"] and "Call the emergency services" in warning["text"]
    assert save(editor, edits=edits).json()["saved"]
    report = editor.post("/v1/diagnose", json={"symptoms": {"drooling": "yes"}}).json()
    assert report["recommendations"][0]["text"].endswith("to hospital now. Ring 112.")


def test_a_failure_is_accepted_once_and_an_empty_save_says_so(editor):
    assert save(editor).json()["saved"] is False
    wrong = {"chart": {"cold": "normal"}, "expect": {"urgency": "same_day"}}
    edits = [{"file": "cases.yaml", "path": ["cases", "A wish"], "after": wrong}]
    assert save(editor, edits=edits).status_code == 422
    assert save(editor, edits=edits, accept_failures=True).json()["saved"]
    assert editor.post("/v1/rules/draft", json={}).json()["failing"] == ["cases.yaml/cases/a_wish"]
    edits = [rule_edit(editor, "recommendations.yaml/rules/extract", say="Extract it.")]
    (failed,) = editor.post("/v1/rules/review", json={"edits": edits}).json()["failed"]
    assert (failed["new"], failed["text"]) == (False, "Urgency: expected same day, found routine.")
    assert save(editor, edits=edits).json()["number"] == 3


def test_released_rules_open_and_their_upgrade_is_reviewed_in_sentences(connect, tmp_path):
    with zipfile.ZipFile(RELEASES / "0.1.0.zip") as archive:
        archive.extractall(tmp_path)
    (tmp_path / "own.yaml").write_text(
        "version: 1\nsays: alerts\nrules: {guard: {if: bite_pain, say: Hm., source: Us}}"
    )
    editor = connect(tmp_path, editor=True)
    assert editor.post("/v1/rules/draft", json={}).json()["outdated"]
    review = editor.post("/v1/rules/review", json={"upgrade": True}).json()
    assert [change["subject"] for change in review["kept"]] == ["The part of the report of “Own”", "Alert “guard”"]
    found = review["diff"]
    texts = [each["text"] for each in (*found["changes"], *found["shifts"], *found["concerns"])]
    assert texts and [text for text in texts if "_" in text or ".yaml" in text] == []
    assert save(editor, upgrade=True).json()["saved"]
    assert not editor.post("/v1/rules/draft", json={}).json()["outdated"]
    assert save(editor, undo=2).json()["saved"]
    assert editor.post("/v1/rules/draft", json={}).json()["outdated"]


def test_an_uploaded_table_gives_edits_for_the_review_and_opens_no_file(editor):
    rows = [
        f"Somebody,/no/film.png,exaggerated,{seconds},none,deep,{'symptomatic ir' * (seconds > 14)}reversible pulpitis"
        for seconds in [*range(2, 26)] * 8
    ]
    table = "\n".join(["Name,image,cold,seconds of lingering,percussion,caries,expected", *rows])
    proposal = editor.post("/v1/rules/tuning", files={"table": ("ours.csv", table)}).json()
    assert proposal["notices"] == ["These columns were not used: name and image."]
    (change,) = editor.post("/v1/rules/review", json={"edits": proposal["edits"]}).json()["diff"]["changes"]
    assert "seconds of lingering" in change["text"]
