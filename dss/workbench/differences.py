"""What changed between two knowledge bases, and which patients would now be told something else."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dss.diagnosis.advice import MAX_CHOICES
from dss.diagnosis.emergencies import EMERGENCY
from dss.diagnosis.evaluator import SEVERITY, Evaluator
from dss.knowledge import UNDETERMINED, KnowledgeBase
from dss.knowledge.base import REQUIRED
from dss.knowledge.blocks import Entry
from dss.messages import capitalised, in_words
from dss.workbench.changes import Change, changes_between
from dss.workbench.problems import Mask
from dss.workbench.sample import Sample, draw
from dss.workbench.sentences import REPORT_PARTS, SAYINGS, Sentences

PATIENTS = 10_000
EXAMPLES = 2
ANSWERS = (*REQUIRED, SEVERITY)
ILLUSTRATED = 3
"""In the short text, this many shifts show an example. Of the rest, only a changed answer does."""
MAX_CHANGES, MAX_SHIFTS = 20, 5
SEE_ALL = "'dss rules diff --all' lists everything."
LESS_URGENT, MORE_INVASIVE, SAFEGUARD = CONCERNS = "less urgent", "more invasive", "lost safeguard"
WORSE_OFF = "would get less urgent or more invasive care, or lose a safeguard"


@dataclass(frozen=True)
class Shift:
    """Patients who were told `old` about `subject`, and are now told `new`. A text that is not given is empty."""

    subject: str
    old: str
    new: str
    count: int
    examples: tuple[str, ...]
    text: str
    """The same as a sentence."""


@dataclass(frozen=True)
class Diff:
    changes: tuple[Change, ...]
    patients: int
    affected: int
    shifts: tuple[Shift, ...]
    concerns: tuple[Shift, ...] = ()
    """The patients who would get less urgent or more invasive care, or lose an alert, a drug caution or antibiotics."""

    overturned: int = 0
    """Of the affected, those whose urgency, diagnosis or antibiotics was decided and is now something else."""
    settled: int = 0
    """Of the rest, those who get one of these answers where it was undetermined."""

    def __str__(self) -> str:
        return self.text()

    def text(self, whole: bool = False) -> str:
        """The changes and the patients. Unless it is `whole`, long lists are cut to what matters most."""
        if not self.changes:
            return "The rules are the same."
        shown = self.changes if whole else self.changes[:MAX_CHANGES]
        lines = [f"{change.file}:{change.line}: {change.text}" for change in shown]
        if more := len(self.changes) - len(shown):
            lines.append(f"And {more:,} more; {SEE_ALL}")
        return "\n".join([*lines, "", self.patients_text(whole)])

    def patients_text(self, whole: bool = False) -> str:
        if not self.affected:
            return f"None of {self.patients:,} simulated patients would be told something else."
        kinds = {
            "would get another urgency, diagnosis or decision on antibiotics": self.overturned,
            "would get an answer where it was undetermined": self.settled,
            "would keep their answers, with other advice or wording": self.affected - self.overturned - self.settled,
        }
        lines = [f"Of {self.patients:,} simulated patients:"]
        lines += [f"{self._share(count):>8}  {words}" for words, count in kinds.items() if count]
        if self.concerns:
            lines += ["", f"Look closely at these, who {WORSE_OFF}:"]
            lines += [line for shift in self.concerns for line in self._lines(shift, EXAMPLES if whole else 1)]
        else:
            lines.append(f"None {WORSE_OFF}.")
        shown = self.shifts if whole else self._largest()
        lines += ["", "All that would change:" if shown == self.shifts else "The largest changes:"]
        for index, shift in enumerate(shown):
            lines += self._lines(shift, EXAMPLES if whole else int(index < ILLUSTRATED or shift.subject in ANSWERS))
        if more := len(self.shifts) - len(shown):
            lines.append(f"And {more:,} more; {SEE_ALL}")
        return "\n".join(lines)

    def _largest(self) -> tuple[Shift, ...]:
        """Some answers and some advice. The words for the patient only follow from these, so they come last."""
        answers = [shift for shift in self.shifts if shift.subject in ANSWERS][:MAX_SHIFTS]
        said = [shift for shift in self.shifts if shift.subject not in ANSWERS]
        said = sorted(said, key=lambda shift: shift.subject.startswith("for patient"))[:MAX_SHIFTS]
        return tuple(shift for shift in self.shifts if shift in answers or shift in said)

    def _lines(self, shift: Shift, examples: int) -> list[str]:
        return [
            f"{self._share(shift.count):>8}  {shift.text}",
            *(f"{'':12}e.g. {e}" for e in shift.examples[:examples]),
        ]

    def _share(self, count: int) -> str:
        return f"{max(count / self.patients, 0.0001):.2%}"


def diff(old: KnowledgeBase, new: KnowledgeBase, patients: int = PATIENTS) -> Diff:
    """Comments and layout are no changes. The sample is seeded, and its shares are not those of any real clinic."""
    if not (changes := tuple(changes_between(old, new))):
        return Diff((), patients, 0, ())
    sample, evaluators = draw([old, new], patients), (Evaluator(old), Evaluator(new))
    groups = _groups(evaluators, sample)
    shifts = [
        Shift(group.subject, group.old, group.new, int(group.mask.sum()), examples, group.text)
        for group, examples in zip(groups, _examples(evaluators, sample, groups), strict=True)
    ]
    shifts.sort(key=lambda shift: (shift.subject not in ANSWERS, -shift.count))
    concerns = tuple(shift for subject in CONCERNS for shift in shifts if shift.subject == subject)
    affected = int(np.any([group.mask for group in groups], axis=0).sum())
    overturned, settled = np.zeros((2, patients), bool)
    for group in (group for group in groups if group.subject in REQUIRED):
        (settled if group.old == UNDETERMINED else overturned)[group.mask] = True
    others = tuple(shift for shift in shifts if shift not in concerns)
    return Diff(
        changes, patients, affected, others, concerns, int(overturned.sum()), int((settled & ~overturned).sum())
    )


class _Group(NamedTuple):
    subject: str
    old: str
    new: str
    mask: Mask
    text: str


class _Outcomes(NamedTuple):
    sentences: Sentences
    answers: dict[str, NDArray[np.str_]]
    """Urgency, the diagnoses, antibiotics and severity, for each patient."""
    said: dict[tuple[str, str], tuple[Entry, Mask]]
    """By the kind and id of each rule that says something: the rule, and the patients who get it."""

    avoided: dict[str, Mask]
    """The patients who must not have each drug."""

    def words(self, rule: Entry) -> str:
        return self.sentences.saying(rule.say) + f" ({', '.join(rule.avoid)})" * bool(rule.avoid)

    def offered(self, rule: Entry) -> NDArray[np.object_]:
        """For each patient, the drugs of a rule that the report would name."""
        words, count = np.full(len(self.answers["urgency"]), "", object), np.zeros(len(self.answers["urgency"]))
        for choice in rule.choices:
            ruled_out = np.any([self.avoided[drug] for drug in choice if drug in self.avoided], axis=0)
            words[named := ~ruled_out & (count < MAX_CHOICES)] += f", or else {' with '.join(choice)}"
            count += named
        return np.array([text.removeprefix(", or else ") or "none" for text in words], object)


def _groups(evaluators: Sequence[Evaluator], sample: Sample) -> list[_Group]:
    before, after = (_outcomes(evaluator, sample) for evaluator in evaluators)
    kinds = (_changed_answers, _changed_sayings, _changed_drugs, _less_urgent, _more_invasive, _lost_safeguards)
    return [group for kind in kinds for group in kind(before, after)]


def _outcomes(evaluator: Evaluator, sample: Sample) -> _Outcomes:
    base = evaluator.base
    rows = sample.in_vocabulary(base.vocabulary.inputs).rows(evaluator.compiler)
    results = evaluator.diagnose_cohort(rows, index_only=True)
    answers = {
        name: np.array(evaluator.values[name])[results.answers[name]] for name in ANSWERS if name in evaluator.values
    }
    said: dict[tuple[str, str], tuple[Entry, Mask]] = {}
    for (_, rule), patients in zip(evaluator.sayings, results.said.T.copy(), strict=True):
        said[rule.says, rule.id] = rule, patients | said.get((rule.says, rule.id), (rule, False))[1]
    return _Outcomes(Sentences(base), answers, said, _union((rule.avoid, mask) for rule, mask in said.values()))


def _union(masks: Iterable[tuple[Iterable[str], Mask]]) -> dict[str, Mask]:
    """For each name, the patients of all the masks that come with it."""
    found: dict[str, Mask] = {}
    for names, mask in masks:
        found |= {name: mask | found.get(name, False) for name in names}
    return found


def _moves(was: np.ndarray, now: np.ndarray, moved: Mask) -> Iterator[tuple[Any, Any, Mask]]:
    for old, new in sorted(set(zip(was[moved].tolist(), now[moved].tolist(), strict=True))):
        yield old, new, (was == old) & (now == new)


def _changed_answers(before: _Outcomes, after: _Outcomes) -> Iterator[_Group]:
    for name in (name for name in before.answers if name in after.answers):
        was, now = before.answers[name], after.answers[name]
        for old, new, mask in _moves(was, now, was != now):
            words = f"{after.sentences.value(name, new)} instead of {before.sentences.value(name, old)}"
            yield _Group(name, in_words(old), in_words(new), mask, f"{capitalised(REPORT_PARTS[name])}: {words}.")


def _changed_sayings(before: _Outcomes, after: _Outcomes) -> Iterator[_Group]:
    nobody = np.zeros(len(before.answers["urgency"]), bool)
    for says, rule in {**after.said, **before.said}:
        (was, had), (now, has) = (each.said.get((says, rule), (None, nobody)) for each in (before, after))
        if was and now and (was.say, was.avoid) == (now.say, now.avoid) and (had == has).all():
            continue
        old, new = before.words(was) if was else "", after.words(now) if now else ""
        subject, kind = f"{in_words(says.removesuffix('s'))} {rule}", capitalised(SAYINGS[says])
        groups = (
            _Group(subject, old, "", had & ~has, f"{kind} no longer given: “{old}”"),
            _Group(subject, "", new, has & ~had, f"{kind} now given: “{new}”"),
            _Group(subject, old, new, had & has & (old != new), f"{kind} reworded: “{new}”"),
        )
        yield from (group for group in groups if group.mask.any())


def _changed_drugs(before: _Outcomes, after: _Outcomes) -> Iterator[_Group]:
    for key, (rule, has) in after.said.items():
        if rule.choices and key in before.said and (both := has & before.said[key][1]).any():
            was, now = before.offered(before.said[key][0]), after.offered(rule)
            for old, new, mask in _moves(was, now, both & (was != now)):
                text = f"Drugs for “{in_words(rule.id)}”: {new}, instead of {old}."
                yield _Group(f"drugs {rule.id}", old, new, mask & both, text)


def _lost_safeguards(before: _Outcomes, after: _Outcomes) -> Iterator[_Group]:
    """An alert is not lost if another of its topic is given."""
    had, has = (
        _union(([rule.topic], mask) for rule, mask in each.said.values() if rule.says == "alerts" and not rule.avoid)
        for each in (before, after)
    )
    had.pop(EMERGENCY, None)  # the general alert gives way to any particular one
    lost = {f"No alert for “{in_words(topic)}”.": mask & ~has.get(topic, np.False_) for topic, mask in had.items()}
    for drug, mask in before.avoided.items():
        lost[f"{capitalised(drug)} is no longer ruled out."] = mask & ~after.avoided.get(drug, np.False_)
    was, now = (each.answers["antibiotics"] == "yes" for each in (before, after))
    lost["Antibiotics are no longer advised."] = was & ~now
    return (_Group(SAFEGUARD, "", "", mask, text) for text, mask in lost.items() if mask.any())


def _less_urgent(before: _Outcomes, after: _Outcomes) -> Iterator[_Group]:
    levels = list(after.sentences.base.output("urgency").values)
    was, now = before.answers["urgency"], after.answers["urgency"]
    for old, new, mask in _moves(was, now, was != now):
        if old not in levels or levels.index(new) < levels.index(old):
            words = before.sentences.value("urgency", old), after.sentences.value("urgency", new)
            yield _Group(LESS_URGENT, *words, mask, "Less urgent: {1} instead of {0}.".format(*words))


def _more_invasive(before: _Outcomes, after: _Outcomes) -> Iterator[_Group]:
    """Rules that name no treatments, such as those of format 1, are judged by the other side's rules of the same id."""
    scale = ("", *(after.sentences.base.vocabulary.treatments or before.sentences.base.vocabulary.treatments))

    def steps(own: _Outcomes, other: _Outcomes) -> np.ndarray:
        named, highest = (
            own if own.sentences.base.vocabulary.treatments else other,
            np.zeros(len(own.answers["urgency"]), int),
        )
        for key, (rule, patients) in own.said.items():
            if (treatment := named.said.get(key, (rule,))[0].treatment) in scale[1:]:
                highest = np.maximum(highest, patients * scale.index(treatment))
        return highest

    was, now = steps(before, after), steps(after, before)
    for old, new, mask in _moves(was, now, now > was):
        words = in_words(scale[old]), in_words(scale[new])
        instead = f"instead of {words[0]}" if old else "where no treatment was advised"
        yield _Group(MORE_INVASIVE, *words, mask, f"More invasive: {words[1]} {instead}.")


def _examples(evaluators: Sequence[Evaluator], sample: Sample, groups: Sequence[_Group]) -> list[tuple[str, ...]]:
    """For each group, its shortest charts, without the findings that have nothing to do with it."""
    shortest_first = np.argsort(sample.lengths(), kind="stable")
    chosen = [
        (n, patient) for n, g in enumerate(groups) for patient in shortest_first[g.mask[shortest_first]][:EXAMPLES]
    ]
    few, examples = sample.take(np.array([patient for _, patient in chosen], int)), [dict[str, None]() for _ in groups]
    charts = np.array(list(few.columns.values()))
    turns = np.cumsum(~np.isnan(charts[::-1]), axis=0)[::-1]  # the tests come first in a chart, and are tried last
    for turn in range(1, turns.max(initial=0) + 1):
        shorter = np.where(turns == turn, np.nan, charts)
        found = _groups(evaluators, Sample(few.keys, dict(zip(few.columns, shorter, strict=True))))
        masks = {(group.subject, group.text): group.mask for group in found}
        own = (masks.get((groups[n].subject, groups[n].text)) for n, _ in chosen)
        charts = np.where([mask is not None and mask[index] for index, mask in enumerate(own)], shorter, charts)
    few = Sample(few.keys, dict(zip(few.columns, charts, strict=True)))
    for index, (n, _) in enumerate(chosen):
        examples[n][few.words(index)] = None
    return list(map(tuple, examples))
