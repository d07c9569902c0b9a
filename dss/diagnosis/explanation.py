"""Reasons as a dentist would write them.

A conclusion is followed back through the rules that gave it to the findings that were recorded, so a reason cannot
drift from an edited rule, and cites nothing that is not on the chart.
"""

import re
from collections.abc import Iterable, Iterator

from dss import messages
from dss.diagnosis.trace import Tracer
from dss.fuzzy import Condition, Is, Join, Not
from dss.fuzzy.kernel import Array
from dss.knowledge import UNDETERMINED
from dss.knowledge.blocks import PLACEHOLDER, Block, Entry
from dss.knowledge.language import MAYBE
from dss.knowledge.vocabulary import ANY_VALUE, NOT_POSSIBLE, Key
from dss.messages import capitalised, in_words, listed
from dss.model.report import Reason
from dss.model.visit import Values
from dss.yaml_reader import name_of

_OPTIONAL = re.compile(r"\[([^\]]*)\]")


def finding_in_words(key: Key, value: str | float) -> str:
    """One entry of a chart, in the words of the form."""
    if value in ("yes", "no") and key.role != "supporting":
        return key.label if value == "yes" else messages.ABSENT.format(label=key.label)
    unit = messages.UNITS.get(key.ucum, "") if value != NOT_POSSIBLE else ""
    return messages.FINDING.format(label=key.label, value=f"{in_words(value)} {unit}".strip())


class Explainer:
    """Explains one chart, given the tracer's results `y` for it."""

    def __init__(self, tracer: Tracer, y: Array, values: Values) -> None:
        self.tracer, self.base, self.keys = tracer, tracer.base, tracer.base.vocabulary.inputs
        self.y: list[float] = y.tolist()
        self.values = {name: value for name, value in values.items() if value != NOT_POSSIBLE}

    def explain(self, name: str, value: str, probable: bool = False) -> list[Reason]:
        """Why an output has its value. For an undetermined one, what each rule that leaves it open sees."""
        output = self.base.output(name)
        if value == UNDETERMINED:
            rules = [rule for rule in self.base.concluding[name] if rule.capped and self._strength(rule) >= MAYBE]
            open_values = ([output.values[c.term] for c in rule.conclusions] for rule in rules)
            groups = [
                (messages.MAY_BE.format(diagnoses=listed(v, "or")), [r])
                for v, r in zip(open_values, rules, strict=True)
            ]
        else:
            rules = [rule for rule in self._firing(name) if any(c.term == value for c in rule.conclusions)]
            rules, label = [rule for rule in rules if probable or not rule.probable], output.values[value]
            groups = [(messages.probable(label) if probable else label, rules)] if rules else []
        return [self._reason(self.base.owners[name], conclusion, rules) for conclusion, rules in groups]

    def explain_condition(self, block: Block, rule: Entry) -> list[Reason]:
        """Why a rule names a condition, unless it only repeats a finding."""
        repeats = PLACEHOLDER.search(rule.say) or name_of(rule.say) in self.keys
        return [] if repeats else [self._reason(block, rule.say, [rule])]

    def _reason(self, block: Block, conclusion: str, rules: list[Entry]) -> Reason:
        followed: set[str] = set()
        cited = [name for rule in rules for name in self._grounds(rule.condition, followed, top=True)]
        findings = self._sentence(dict.fromkeys(cited))
        text = (messages.REASON if findings else messages.REASON_WITHOUT_FINDINGS).format(
            conclusion=conclusion, findings=findings
        )
        rule = max(rules, key=self._strength)
        return Reason(block.name, rule.id, round(self._strength(rule), 4), capitalised(text))

    def _strength(self, rule: Entry) -> float:
        return self.y[self.tracer.strength[id(rule)]]

    def _firing(self, name: str) -> list[Entry]:
        return [rule for rule in self.base.concluding[name] if self._strength(rule) > MAYBE]

    def _grounds(self, condition: Condition, followed: set[str], top: bool) -> Iterator[str]:
        """The keys that make a condition hold. What it needs to be absent is cited only in a deciding rule itself."""
        if isinstance(condition, Join):
            for part in condition.parts:
                if condition.word == "and" or self.y[self.tracer.truth[id(part)]] > MAYBE:
                    yield from self._grounds(part, followed, top)
        elif isinstance(condition, Not):
            yield from self._exceptions(condition.part, top)
        elif (name := condition.variable) in self.keys:
            if not isinstance(condition, Is) or condition.term not in ("known", "unknown"):
                yield name
        elif name in self.base.owners and self.base.output(name).kind == "fact" and name not in followed:
            followed.add(name)
            for rule in self._firing(name):
                yield from self._grounds(rule.condition, followed, top=False)

    def _exceptions(self, condition: Condition, top: bool) -> Iterator[str]:
        """The keys that make a condition fail: a sign that "is not none", or at the top one recorded as absent."""
        if isinstance(condition, Join) and condition.word == "or":
            for part in condition.parts:
                yield from self._exceptions(part, top)
        elif isinstance(condition, Is) and (key := self.keys.get(condition.variable)) and key.role == "sign":
            absent = key.values[:1]
            if condition.term in absent or (top and self.values.get(key.name) in absent):
                yield key.name

    def _sentence(self, cited: Iterable[str]) -> str:
        """Tests first, then "with" the symptoms, then "in a tooth with" its features."""
        phrases = {name: self._phrase(self.keys[name]) for name in cited if name in self.values}
        quoted = {other for name, text in phrases.items() for other in PLACEHOLDER.findall(text) if other != name}
        groups: dict[str, list[str]] = {"test": [], "symptom": [], "feature": []}
        for name in sorted(phrases.keys() - quoted, key=lambda name: self.keys[name].line):
            text = PLACEHOLDER.sub(lambda other: in_words(self.values.get(other[1], "")), phrases[name])
            groups[self.keys[name].cited_as] += [text] if text else []
        tests, symptoms, features = map(listed, groups.values())
        parts = [tests] if tests else []
        if symptoms:
            parts.append(messages.WITH_SYMPTOMS.format(symptoms=symptoms) if parts else symptoms)
        if features:
            parts.append(messages.WITH_FEATURES.format(features=features) if parts else features)
        return ", ".join(parts)

    def _phrase(self, key: Key) -> str:
        """How a key's value is worded, with its numbers still in braces; "" if it is not worth citing."""
        value = self.values[key.name]
        text = key.phrases.get(str(value), key.phrases.get(ANY_VALUE))
        if text is not None:
            return _OPTIONAL.sub(
                lambda part: part[1] if {*PLACEHOLDER.findall(part[1])} <= self.values.keys() else "", text
            )
        if key.role == "context" or (key.role == "sign" and key.values[:1] == (value,)):
            return ""
        return key.label if key.role == "image" and key.number else finding_in_words(key, value)
