"""Every emergency has its alert and its advice, under any rules that dss agrees to use."""

import functools
import math
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dss.fuzzy import Compare, Conclusion, Condition, Is, Join, Not, curves
from dss.fuzzy.inference import bounds
from dss.knowledge import Block, KnowledgeBase
from dss.knowledge.blocks import DIAGNOSES, Entry
from dss.knowledge.language import MAYBE
from dss.model.problem import Problem
from dss.yaml_reader import as_list, parse_yaml

EMERGENCY = "emergency"
_SOURCE = "The urgency rules"
_KINDS = {"alerts": "alert", "recommendations": "advice"}

Truth = bool | None
"""None stands for a condition that depends on something which the chart does not fix."""


class Backstop(NamedTuple):
    """What dss says of an emergency for which the rules have no alert or advice, or have reworded it."""

    block: Block
    rule: Entry
    replaced_by: list[int]
    """The indices among the base's sayings of those that make it needless."""
    prompted_by: list[int] | None = None
    """If it is given, the backstop speaks only along with one of these."""


@functools.cache
def _built_in() -> dict[str, Any]:
    path = Path(__file__).with_name("emergencies.yaml")
    return parse_yaml(path.read_text(encoding="utf-8"), path.name)


def backstops(base: KnowledgeBase) -> list[Backstop]:
    def of_topics(says: str, topics: Collection[str]) -> list[int]:
        return [n for n, (_, rule) in enumerate(base.sayings) if rule.says == says and rule.topic in topics]

    found = []
    for settings in _built_in()["backstops"]:
        says, topic, say = (str(settings[part]) for part in ("says", "topic", "say"))
        texts: dict[str, Any] = {"says": says, "topic": topic, "say": say, "source": _SOURCE, "about": "patient"}
        rule = Entry(topic, Is("urgency", EMERGENCY), (), skip=DIAGNOSES, **texts)
        unless = of_topics(says, settings.get("unless", ()))
        if "words" not in settings:
            found.append(Backstop(base.owners["urgency"], rule, unless))
        elif own := of_topics(says, [topic]):
            intact = [n for n in own if _keeps(base.sayings[n][1], as_list(settings["words"]))]
            prompts = [n for n in of_topics("recommendations", [settings["with"]]) if n not in intact]
            found.append(Backstop(base.owners["urgency"], rule, [*intact, *unless], prompts))
    return found


def _keeps(rule: Entry, phrases: Collection[str]) -> bool:
    """Whether a rule that holds is sure to say one of `phrases`."""
    texts = (" ".join(text.split()) for text in (rule.say, rule.if_no_test_left) if text)
    return not rule.avoid and all(any(phrase in text for phrase in phrases) for text in texts)


def reworded_emergencies(base: KnowledgeBase) -> Iterator[Problem]:
    """A warning for each piece of emergency advice that no rule gives in the words that dss insists on."""
    for settings in (each for each in _built_in()["backstops"] if "words" in each):
        own = [
            (b, rule) for b, rule in base.sayings if (rule.says, rule.topic) == (settings["says"], settings["topic"])
        ]
        if own and not any(_keeps(rule, as_list(settings["words"])) for _, rule in own):
            block, rule = next((each for each in own if each[1].id == settings["topic"]), own[0])
            found = f"reports will say “{settings['say']}” first, since dss cannot judge other words for an emergency"
            yield Problem(block.file, rule.line, "warning", EMERGENCY, found, "", rule.id, "say")


def missed_emergencies(base: KnowledgeBase) -> Iterator[Problem]:
    """The built-in emergencies that the rules do not always escalate, alert to and advise on."""
    blamed = set()
    for case in _built_in()["charts"]:
        if int(case.get("since", 1)) <= base.version and (fault := _fault(base, case)) and fault not in blamed:
            if fault.place:
                blamed.add(fault)
            chart = ", ".join(f"{name}: {value}" for name, value in case["chart"].items() if value)
            advice = "Put back the rule that did so, with no further condition on it."
            file, line = fault.place or (base.owners["urgency"].file, base.output("urgency").line)
            yield Problem(file, line, "error", EMERGENCY, f"a patient with {chart} {fault.text}", advice)


class _Fault(NamedTuple):
    text: str
    place: tuple[str, int] | None = None
    """The file and line of the rule that should have spoken, if there is one. It is named only once."""


def _fault(base: KnowledgeBase, case: Mapping[str, Any]) -> _Fault | None:
    keys, chart = base.vocabulary.inputs, case["chart"]
    for name, text in chart.items():
        if text and (name not in keys or not (keys[name].number or text in keys[name].values)):
            return _Fault("can no longer be recorded")
    proof = _Proof(base, chart)
    if list(base.output("urgency").values)[-1] != EMERGENCY or not proof.concludes("urgency", EMERGENCY):
        return _Fault("is not always called an emergency")
    for kind in _KINDS.keys() & case.keys():
        rules = [(block, rule) for block, rule in base.sayings if (rule.says, rule.topic) == (kind, case[kind])]
        if not any(proof.holds(block, rule.condition) and not rule.avoid for block, rule in rules):
            place = next(((block.file, rule.line) for block, rule in rules), None)
            return _Fault(f"does not always get the {_KINDS[kind]} '{case[kind]}'", place)
    return None


class _Proof:
    """Tells what follows from a few findings whatever the others are, in three-valued logic."""

    def __init__(self, base: KnowledgeBase, chart: Mapping[str, str]) -> None:
        self.base, self.chart = base, chart
        self.concludes = functools.cache(self._concludes)

    def _concludes(self, name: str, term: str) -> Truth:
        rules = [r for r in self.base.concluding[name] if Conclusion(name, term) in r.conclusions and r.weight > MAYBE]
        return _any([self.holds(self.base.owners[name], rule.condition) for rule in rules])

    def holds(self, block: Block, condition: Condition) -> Truth:
        if isinstance(condition, Not):
            return _not(self.holds(block, condition.part))
        if isinstance(condition, Join):
            parts = [self.holds(block, part) for part in condition.parts]
            return _any(parts) if condition.word == "or" else _not(_any(list(map(_not, parts))))
        name = condition.variable
        if name in block.columns:
            return None
        if name in self.base.vocabulary.inputs:
            return self._recorded(condition) if name in self.chart else None
        if isinstance(condition, Compare):
            return None
        output = self.base.output(name)
        if output.kind == "fact":
            return self.concludes(name, "yes") if condition.term == "yes" else _not(self.concludes(name, "yes"))
        if output.kind == "highest" and self.concludes(name, top := output.conclusions[-1]):
            return condition.term == top
        return None

    def _recorded(self, clause: Is | Compare) -> bool:
        key, text = self.base.vocabulary.inputs[clause.variable], self.chart[clause.variable]
        if isinstance(clause, Is) and clause.term in ("known", "unknown"):
            return bool(text) == (clause.term == "known")
        if isinstance(clause, Is) and not key.number:
            return clause.term == (text or (key.role == "sign" and key.values[0]))
        number = float(text) if text else math.nan
        if isinstance(clause, Compare):
            low, high = bounds(clause.relation, clause.value)
            return low <= number <= high
        assert key.number
        return bool(curves([key.number.terms[clause.term]], np.array([number])) > MAYBE)


def _not(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _any(truths: list[Truth]) -> Truth:
    return True if True in truths else None if None in truths else False
