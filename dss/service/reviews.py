"""Reviewing a draft, a restore, an undo or an upgrade, and saving it."""

import functools
import re
from dataclasses import asdict
from pathlib import Path

from pydantic import Field

from dss import InputError, KnowledgeBase, workbench
from dss.diagnosis.cases import read_suite, run_suite
from dss.knowledge.base import parse_rules
from dss.messages import capitalised
from dss.service.drafts import Draft, Text, applied, parsed, reporter_of
from dss.service.live_rules import LiveRules
from dss.service.outline import Json, conflict_in_words, problems_in_words
from dss.workbench.changes import changes_between
from dss.workbench.entries import Place
from dss.workbench.entry_edits import edits_between
from dss.workbench.sentences import REPORT_PARTS, Sentences
from dss.workbench.store import shipped_files
from dss.workbench.versions import latest, shipped_base
from dss.yaml_reader import name_of


class Review(Draft):
    version: int | None = Field(None, description="Instead of a draft, a saved version: to see what it changed.")


class Save(Draft):
    who: Text
    why: Text
    expected: str | None = Field(None, description="The `rules` of the review; if they have changed, nothing is saved.")
    accept_failures: bool = Field(False, description="Save although test cases fail that passed before.")


def review(live: LiveRules, draft: Review) -> Json:
    if draft.version is not None:
        diff = workbench.diff(_version(live, draft.version - 1), _version(live, draft.version))
        return {"diff": asdict(diff), "problems": [], "failed": [], "conflicts": [], "left_out": [], "kept": []}
    base = _starting_point(live, draft)
    proposal = applied(draft, base)
    try:
        new = parsed(proposal.texts, base)
    except InputError:  # the problems say why
        new = None
    changed = [edit.place for edit in edits_between(base.texts, proposal.texts)]
    said, plan, problems = Sentences(new or base), proposal.upgrade, workbench.check(proposal.texts, base.folder)
    kept = changes_between(parse_rules(plan.shipped), new) if plan and new else ()
    return {
        "rules": base.digest,
        "problems": problems_in_words(problems, proposal.texts, new or base, changed),
        "conflicts": [conflict_in_words(conflict, new or base) for conflict in proposal.conflicts],
        "left_out": [
            said.message(f"{m.change.kind} “{m.change.name}”: {m.reason}") for m in (plan.misfits if plan else ())
        ],
        "kept": list(map(asdict, kept)),
        "failed": [_failure(case, base, said) for case in _failed(new)] if new else [],
        "diff": asdict(workbench.diff(base, new)) if new else None,
    }


def _version(live: LiveRules, number: int) -> KnowledgeBase:
    texts = workbench.read_version(live.folder, number)
    try:
        return parse_rules(texts)
    except InputError as error:
        raise InputError(f"version {number} holds rules that cannot be read, so it cannot be compared") from error


def _shipped_base_after(live: LiveRules, undone: int | None) -> int | None:
    """Undoing an upgrade makes the rules descend from the earlier shipped ones again, so that it is offered anew."""
    bases = {version.number: version.base for version in workbench.history(live.folder)} if undone else {}
    return bases.get(undone - 1) if undone and bases[undone] == bases[max(bases)] else None


def save(live: LiveRules, draft: Save) -> Json:
    base = _starting_point(live, draft)
    if draft.expected not in (None, base.digest):
        raise workbench.Conflict("someone else has saved since your review; nothing was saved, so review it again")
    proposal, last, note = applied(draft, base), latest(live.folder), {"who": draft.who, "why": draft.why}
    if open_conflicts := [conflict for conflict in proposal.conflicts if not conflict.choice]:
        raise workbench.Conflict(f"someone else has also changed {open_conflicts[0].subject}; nothing was saved")
    if draft.restore is not None:  # this may replace broken files, which go into the history
        expected = None if live.now.fault else base.digest
        version = workbench.restore(live.folder, draft.restore, **note, expected=expected)
    else:
        accept = draft.accept_failures or all(_is_old(case, base) for case in _failed(parsed(proposal.texts, base)))
        if proposal.upgrade:
            version = workbench.save_upgrade(live.folder, proposal.upgrade, **note, accept_failures=accept)
        else:
            version = workbench.save(
                live.folder,
                proposal.texts,
                who=draft.who,
                why=draft.why,
                expected=base.digest,
                accept_failures=accept,
                base=_shipped_base_after(live, draft.undo),
            )
    live.reload()
    return asdict(version) | {"saved": version != last}


@functools.lru_cache(maxsize=1)
def is_outdated(base: KnowledgeBase) -> bool:
    """Whether this dss ships other rules than those from which these descend."""
    return shipped_files() not in (shipped_base(base.folder), base.texts)


@functools.lru_cache(maxsize=3)
def _failed(base: KnowledgeBase) -> list[workbench.CaseResult]:
    return [case for case in run_suite(read_suite(base), reporter_of(base)) if case.failures]


def _is_old(case: workbench.CaseResult, base: KnowledgeBase) -> bool:
    """Whether it fails in the same way by the rules in force."""
    return any((case.name, case.failures) == (other.name, other.failures) for other in _failed(base))


def failing_cases(base: KnowledgeBase) -> list[str]:
    """The ids of their entries."""
    return [_entry_of(case) for case in _failed(base)]


def _entry_of(case: workbench.CaseResult) -> str:
    return Place(Path(case.file).name, ("cases",), name_of(case.name)).id


def _failure(case: workbench.CaseResult, base: KnowledgeBase, said: Sentences) -> Json:
    def in_plain_words(failure: str) -> str:
        part, _, rest = failure.partition(": ")
        values = re.sub(r"\w+", lambda word: said.answer(part, word[0]), rest)
        return f"{capitalised(REPORT_PARTS[part])}: {values}."

    text = " ".join(map(in_plain_words, case.failures))
    return asdict(case) | {
        "file": Path(case.file).name,
        "entry": _entry_of(case),
        "text": text,
        "new": not _is_old(case, base),
    }


def _starting_point(live: LiveRules, draft: Draft) -> KnowledgeBase:
    now = live.reload()
    if now.fault and draft.restore is None:
        raise InputError(f"{now.fault}\nMend the files or restore a version before you change anything else.")
    return now.diagnoser.base
