import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

import dss
from dss import InputError, workbench
from dss.knowledge import journal
from dss.knowledge.base import SHIPPED
from dss.workbench import fingerprint, history, read_files, read_version, save, set_cells


def reworded(texts, words):
    """Two files changed at once."""
    texts = set_cells(texts, "alerts", {"airway": {"say": words}})
    return set_cells(texts, "recommendations", {"drain": {"say": words}})


def test_a_save_takes_effect_and_can_be_undone(cli, clinic):
    old = read_files(clinic)
    version = save(clinic, new := reworded(old, "Act."), who="Bo", why="Shorter", expected=fingerprint(old))
    assert (version.number, version.who, version.files) == (2, "Bo", ("alerts.yaml", "recommendations.yaml"))
    assert dss.diagnose({"drooling": "yes"}, rules=clinic).fields["alerts"][0]["text"] == "Act."
    assert cli("rules", "restore", 1, clinic, "--who", "Cy").code == 0
    assert (read_files(clinic), read_version(clinic, 2)) == (old, new)
    lines = cli("rules", "history", clinic).out.splitlines()
    assert "Bo: Shorter" in lines[1] and "Cy: Restored version 1" in lines[2]


def test_restoring_keeps_unsaved_and_broken_files_in_the_history(clinic):
    old = read_files(clinic)
    (clinic / "vocabulary.yaml").unlink()
    (clinic / "ours.yaml").write_text("half: [written")
    workbench.restore(clinic, 1, who="Bo")
    assert read_files(clinic) == old
    assert read_version(clinic, 2)["ours.yaml"] == "half: [written"


def test_errors_are_never_saved_and_failed_cases_only_on_request(cli, clinic):
    old = read_files(clinic)
    with pytest.raises(workbench.Refused) as refusal:
        save(
            clinic,
            workbench.remove_rules(old, "pulpitis", ["1"]),
            who="Bo",
            why="x",
            expected=None,
            accept_failures=True,
        )
    assert [problem.kind for problem in refusal.value.problems] == ["gap"]
    assert (read_files(clinic), len(history(clinic))) == (old, 1)

    edited = workbench.remove_rules(old, "recommendations", ["trace_tract"])
    (clinic / "recommendations.yaml").write_text(edited["recommendations.yaml"], "utf-8")
    assert "edited since" in cli("rules", "history", clinic).out
    refused = cli("rules", "save", clinic, "--why", "No tracing")
    assert refused.code == 2 and "A tract alone" in refused.err
    assert cli("rules", "save", clinic, "--why", "No tracing", "--accept-failures").out == "Saved as version 2.\n"


def test_of_two_saves_at_once_one_is_told_and_neither_is_lost(clinic):
    old = read_files(clinic)

    def attempt(who):
        try:
            return save(clinic, reworded(old, who), who=who, why="Mine", expected=fingerprint(old))
        except workbench.Conflict as conflict:
            return conflict

    with ThreadPoolExecutor() as pool:
        conflict, version = sorted(pool.map(attempt, ["Bo", "Cy"]), key=lambda result: type(result).__name__)
    assert f"by {version.who} (Mine)" in str(conflict)
    assert (read_files(clinic), len(history(clinic))) == (reworded(old, version.who), 2)


class Killed(BaseException):
    pass


def write_until_killed(monkeypatch, folder, old, new, writes):
    count = itertools.count()

    def write(path, text):
        if next(count) == writes:
            raise Killed
        dss.write_file(path, text)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(journal, "write_file", write)
        journal.write_folder(folder, {name: (old[name], new[name]) for name in old if old[name] != new[name]})


@pytest.mark.parametrize("writes", range(4))
def test_a_save_killed_at_any_step_leaves_the_old_rules_or_the_new(clinic, monkeypatch, writes):
    old = read_files(clinic)
    write_until_killed(monkeypatch, clinic, old, new := reworded(old, "Act."), writes)
    assert dss.load_rules(clinic).texts == (new if writes else old)
    journal.write_folder(clinic, {})
    assert {name: (clinic / name).read_text("utf-8") for name in old} == (new if writes else old)


def test_an_edit_by_hand_after_a_killed_save_is_not_overwritten(clinic, monkeypatch):
    old = read_files(clinic)
    write_until_killed(monkeypatch, clinic, old, reworded(old, "Act."), writes=1)
    (clinic / "alerts.yaml").write_text(by_hand := old["alerts.yaml"] + "# mine\n", "utf-8")
    journal.write_folder(clinic, {})
    assert read_files(clinic)["alerts.yaml"] == by_hand


def test_a_reader_never_sees_a_mixture(clinic):
    sides = [old := read_files(clinic), reworded(old, "Act.")]

    def flip():
        for before, after in [sides, sides[::-1]] * 15:
            journal.write_folder(
                clinic, {name: (before[name], after[name]) for name in old if old[name] != sides[1][name]}
            )

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(flip)
        while not writer.done():
            assert read_files(clinic) in sides
        writer.result()


def test_nothing_is_written_over_a_copy_the_shipped_rules_or_another_folder(cli, clinic):
    assert "is not empty" in cli("rules", "init", clinic).err
    texts = read_files(clinic)
    with pytest.raises(InputError, match="dss rules init"):
        save(SHIPPED, texts, who="Bo", why="x", expected=None)
    with pytest.raises(InputError, match=r"must be a \.yaml file"):
        save(clinic, {**texts, "../out.yaml": "version: 1\n"}, who="Bo", why="x", expected=None)
    with pytest.raises(InputError, match="say why"):
        save(clinic, texts, who="Bo", why=" ", expected=None)


@pytest.mark.parametrize("name", ["history/0001.jsonl", ".journal.json"])
def test_a_newer_format_is_refused_by_name(cli, clinic, name):
    (clinic / name).write_text((clinic / name).read_text().replace('"version": 1', '"version": 2', 1))
    result = cli("rules", "history", clinic)
    assert result.code == 2 and "format version 2 is not known" in result.err
