"""A case and an image's findings to the fields of a report."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dss.case import Case
from dss.diagnosis import doubts
from dss.diagnosis.reasons import Explainer, finding_in_words, in_words, listed
from dss.diagnosis.trace import ScoreCurves, Tracer
from dss.diagnosis.worlds import DIAGNOSES, Enumerator, Values, Worlds
from dss.fuzzy.kernel import Array
from dss.knowledge import UNDETERMINED, KnowledgeBase
from dss.knowledge.blocks import PLACEHOLDER, SAYS, Entry
from dss.knowledge.circuit import Circuit


class Reasoner:
    """Inference in two rounds.

    The diagnoses, and all that they rest on, are inferred in every world. Urgency, alerts and advice are then inferred
    once, from what was recorded and the diagnoses that the worlds agree on.
    """

    def __init__(self, base: KnowledgeBase) -> None:
        self.base, self.keys = base, base.vocabulary.keys
        first = {*DIAGNOSES, *(name for name in base.owners if base.output(name).kind == "score")}
        for name in reversed(base.order):
            if name in first:
                first |= base.needs[name] & base.owners.keys()
        self._first = Tracer(Circuit(base), first, sayings=False)
        self._enumerator = Enumerator(base, self._first.circuit)
        self._second = Tracer(Circuit(base, DIAGNOSES), base.owners.keys() - set(DIAGNOSES), sayings=True)
        traced = {id(rule) for _, rule in self._first.rules}
        self._second_only = np.array([id(rule) not in traced for _, rule in self._second.rules], bool)

    def answers(self, values: Values, not_possible: frozenset[str] = frozenset()) -> dict[str, Any]:
        """Just urgency, the diagnoses, antibiotics, and the ids of the alerts and recommendations."""
        worlds = self._enumerator.explore(values, not_possible, changes=False)
        answers, y = self._conclude(worlds)
        said = self._said(y)
        return answers | {kind: list(dict.fromkeys(rule.topic for rule in said[kind])) for kind in SAYS}

    def report(
        self, case: Case, values: Values, notes: Mapping[str, str]
    ) -> tuple[dict[str, Any], dict[str, list[ScoreCurves]]]:
        """`values` are the case's and the image's; `notes` are the plugins' words for the image's."""
        worlds = self._enumerator.explore(values, case.not_possible)
        answers, second = self._conclude(worlds)
        first = self._first.program(worlds.rows)
        said, curves = self._said(second), self._first.curves(first)
        every = [rule for rules in said.values() for rule in rules]
        skip = {*case.not_possible, *(name for rule in every for name in rule.skip)}
        asked = [name for rule in every for name in rule.ask if name in worlds.axes or name not in values]
        tests = [*doubts.next_tests(worlds, values, self.keys, skip), *(name for name in asked if name not in skip)]
        assumed, possible = doubts.assumed(worlds, values), doubts.possible(worlds, values)
        texts = {kind: _texts(rules, values, notes) for kind, rules in said.items()}
        if assumed and any(answers[name] != UNDETERMINED for name in DIAGNOSES):
            texts["recommendations"].append(self._proviso(assumed))
        reasons = self._reasons(answers, values, first, second)
        report = {
            "urgency": answers["urgency"],
            **{name: self._diagnosis(name, worlds, possible[name]) for name in DIAGNOSES},
            "scores": {name: _range(worlds) for name, worlds in curves.items()},
            "antibiotics": {"yes": True, "no": False}.get(answers["antibiotics"]),
            **texts,
            "next_tests": list(dict.fromkeys(tests)),
            "assumed": assumed,
            "reasons": reasons,
            "would_change": [self._change(c) for c in doubts.would_change(worlds, values, self.keys)],
            "fired": self._fired(first, second, reasons),
        }
        return report, curves

    def _conclude(self, worlds: Worlds) -> tuple[dict[str, str], Array]:
        answers = worlds.answers()
        places = [worlds.outcomes[name].names.index(answers[name]) for name in DIAGNOSES]
        y = self._second.program(np.append(worlds.recorded, places)[None])[0]
        for name in ("urgency", "antibiotics"):
            answers[name] = (*self.base.output(name).values, UNDETERMINED)[int(y[self._second.numbers[name]])]
        return answers, y

    def _said(self, y: Array) -> dict[str, list[Entry]]:
        tracer = self._second
        fired = [tracer.rules[place] for place in np.flatnonzero(y[: len(tracer.rules)] > tracer.floors)]
        return {kind: [rule for block, rule in fired if block.says == kind] for kind in SAYS}

    def _diagnosis(self, name: str, worlds: Worlds, possible: list[str]) -> dict[str, Any]:
        output, outcomes = self.base.output(name), worlds.outcomes[name]
        return {
            "diagnosis": outcomes.diagnosis,
            "possible": possible,
            "candidates": outcomes.candidates,
            "label": output.values.get(outcomes.diagnosis, UNDETERMINED),
            "icd10cm": output.codes.get(outcomes.diagnosis),
        }

    def _proviso(self, assumed: Sequence[str]) -> dict[str, str]:
        signs = [self.keys[name].label for name in assumed if self.keys[name].role == "sign"]
        tests = [self.keys[name].label for name in assumed if self.keys[name].role != "sign"]
        parts = [f"there is no {listed(signs, 'or')}"] if signs else []
        parts += [f"what was not recorded ({', '.join(tests)}) agrees"] if tests else []
        text = f"The diagnosis holds provided {', and '.join(parts)}."
        return {"id": "provided", "text": text, "source": "Not recorded on the chart"}

    def _change(self, change: dict[str, Any]) -> dict[str, Any]:
        finding = finding_in_words(self.keys[change["key"]], change["value"])
        output = self.base.output(change["output"])
        diagnosis = output.values.get(change["diagnosis"], UNDETERMINED)
        return change | {"text": f"With “{finding}” the {output.label} would be: {diagnosis}."}

    def _reasons(self, answers: Mapping[str, str], values: Values, first: Array, second: Array) -> list[dict[str, Any]]:
        reasons = Explainer(self._second, second, values, answers).explain("urgency", answers["urgency"], most=1)
        for name in DIAGNOSES:
            # An open diagnosis is explained only by rules that hold in every world; a settled one holds in the first.
            y = first[0].copy()
            if answers[name] == UNDETERMINED:
                places = [p for (output, _), group in self._first.concluding.items() if output == name for p in group]
                y[places] = first[:, places].min(axis=0)
            found = Explainer(self._first, y, values, answers).explain(name, answers[name])
            reasons += [reason for reason in found if reason["text"] not in [r["text"] for r in reasons]]
        return reasons

    def _fired(self, first: Array, second: Array, reasons: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """The reasons, and the rules that fire in every world, each at its weakest."""
        fired = {(reason["block"], reason["rule"]): reason["strength"] for reason in reasons}
        for tracer, y, shown in ((self._first, first.min(axis=0), True), (self._second, second, self._second_only)):
            for place in np.flatnonzero((y[: len(tracer.rules)] > tracer.floors) & shown):
                block, rule = tracer.rules[place]
                fired.setdefault((block.name, rule.id), round(float(y[place]), 4))
        ranked = sorted(fired.items(), key=lambda item: -item[1])
        return [{"block": block, "rule": rule, "strength": strength} for (block, rule), strength in ranked]


def _range(worlds: Sequence[ScoreCurves]) -> dict[str, float | None]:
    scores = [round(float(world.centroid), 6) for world in worlds]
    return {"low": min(scores, default=None), "high": max(scores, default=None)}


def _texts(rules: Sequence[Entry], values: Values, notes: Mapping[str, str]) -> list[dict[str, str]]:
    """One entry for each topic."""
    topics: dict[str, list[Entry]] = {}
    for rule in rules:
        topics.setdefault(rule.topic, []).append(rule)

    def fill(text: str) -> str:
        return PLACEHOLDER.sub(lambda name: notes.get(name[1]) or in_words(values.get(name[1], "not recorded")), text)

    return [
        {
            "id": topic,
            "text": " ".join(fill(rule.say) for rule in group),
            "source": "; ".join(dict.fromkeys(rule.source for rule in group)),
        }
        for topic, group in topics.items()
    ]
