"""The part of a report that is about one tooth."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import msgspec

from dss import messages
from dss.diagnosis.advice import Speech, proviso
from dss.diagnosis.emergencies import EMERGENCY
from dss.diagnosis.evaluator import SEVERITY, Evaluator
from dss.diagnosis.explanation import Explainer, finding_in_words
from dss.diagnosis.judgement import Judgement
from dss.diagnosis.trace import Tracer
from dss.diagnosis.what_if import Change, Changes, WhatIf
from dss.fuzzy.kernel import Array
from dss.knowledge import UNDETERMINED
from dss.knowledge.blocks import DIAGNOSES, Output
from dss.model.report import Certainty, Reason, ScoreRange, Verdict, WouldChange

Fields = dict[str, Any]
"""Fields of a `ToothReport`."""


class ToothReporter:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.base = evaluator, evaluator.base
        self._outputs = [self.base.output(name) for name in DIAGNOSES]

    @functools.cached_property
    def tracer(self) -> Tracer:
        return Tracer(self.evaluator.compiler)

    @functools.cached_property
    def _changes(self) -> Changes:
        return Changes(self.evaluator)

    def brief(self, judged: Judgement, speech: Speech) -> Fields:
        """The diagnoses and the advice, with no explanation."""
        chart, severity = judged.inputs.chart, judged.answers.get(SEVERITY, UNDETERMINED)
        scores = zip(self.evaluator.missing_tests.scores, judged.low, judged.high, strict=True)
        return {
            "tooth": chart.fdi,
            "tooth_name": str(chart.tooth) if chart.tooth else None,
            "pulpal": self._verdict(judged, 0),
            "apical": self._verdict(judged, 1),
            "severity": None if severity == UNDETERMINED else severity,
            "scores": {
                n: ScoreRange(None, None) if math.isnan(low) else ScoreRange(low, high) for n, low, high in scores
            },
            "conditions": speech.advice("conditions", judged.inputs),
            "alerts": speech.advice("alerts", judged.inputs),
            "recommendations": speech.advice("recommendations", judged.inputs),
            "next_tests": [],
            "assumed": [],
            "reasons": [],
            "would_change": [],
            "fired": [],
            "difficulty": speech.difficulty,
            "for_patient": speech.advice("for_patient", judged.inputs),
            "recorded": dict(chart.values),
            "notes": chart.notes,
            "not_assessed": None,
        }

    def explained(self, judged: Judgement, speech: Speech, y: Array, in_full: bool) -> Fields:
        """The same with reasons and next tests, given the tracer's `y`. `in_full` adds assumptions and what fired."""
        fields, values = self.brief(judged, speech), judged.inputs.values
        needed = in_full or not all(judged.confirmed)
        what_if = WhatIf(self._changes, judged.row, values, tests_only=not in_full) if needed else None
        tests = fields["next_tests"] = self.next_tests(judged, speech, what_if)
        if not tests:
            fields["recommendations"] = speech.advice("recommendations", judged.inputs, tests_left=False)
        explainer = Explainer(self.tracer, y, values)
        for block, rule in (self.evaluator.sayings[n] for n in judged.said):
            fields["reasons"] += explainer.explain_condition(block, rule) if rule.says == "conditions" else []
        for n, name in enumerate(DIAGNOSES):
            verdict = fields[name]
            fields["reasons"] += explainer.explain(name, verdict.diagnosis, verdict.certainty == "probable")
            if what_if:
                possible = _named(self._outputs[n], what_if.possible(n))
                fields[name] = msgspec.structs.replace(
                    verdict, possible=possible, hinges_on=what_if.hinges_on(n, tests)
                )
        if what_if and in_full:
            fields["assumed"], fields["fired"] = what_if.assumed(), self.tracer.fired(y)
            fields["would_change"] = [self._would_change(*each) for each in what_if.smallest_changes()]
            if judged.answers["urgency"] != EMERGENCY and any(fields[name].certainty for name in DIAGNOSES):
                fields["recommendations"] += proviso(fields["assumed"], self.base.vocabulary.keys)
        return fields

    def next_tests(self, judged: Judgement, speech: Speech, what_if: WhatIf | None) -> list[str]:
        """The tests that would settle most, then those that the advice asks for."""
        keys, values = self.base.vocabulary.keys, judged.inputs.values
        skip = {name for n in judged.said for name in self.evaluator.sayings[n][1].skip}
        asked = (name for rule in speech.rules for name in rule.ask if name not in skip)
        missing = (name for name in asked if name not in values or values[name] in keys[name].could_be)
        return list(dict.fromkeys([*(what_if.next_tests(skip) if what_if else ()), *missing]))

    def urgency_reasons(self, judged: Judgement, y: Array) -> Sequence[Reason]:
        return Explainer(self.tracer, y, judged.inputs.values).explain("urgency", judged.answers["urgency"])

    def _verdict(self, judged: Judgement, n: int) -> Verdict:
        output = self._outputs[n]
        value, candidates = judged.answers[output.name], _named(output, judged.candidates[n])
        certainty: Certainty = "confirmed" if judged.confirmed[n] else "probable"
        label, code = output.values.get(value, UNDETERMINED), output.codes.get(value)
        return Verdict(value, None if value == UNDETERMINED else certainty, label, code, candidates, [*candidates], [])

    def _would_change(self, change: Change, name: str, diagnosis: str) -> WouldChange:
        output = self.base.output(name)
        words = {"output": output.label, "diagnosis": output.values.get(diagnosis, UNDETERMINED)}
        text = messages.WOULD_CHANGE.format(finding=finding_in_words(*change), **words)
        return WouldChange(change.key.name, change.value, name, diagnosis, text)


def _named(output: Output, bits: int) -> list[str]:
    return [value for index, value in enumerate(output.values) if bits >> index & 1]
