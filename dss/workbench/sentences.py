"""Rules, findings, test cases and their problems in the words of the chairside form."""

import contextlib
import functools
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dss.diagnosis.cases import LISTS
from dss.errors import InputError
from dss.fuzzy import Term, clauses
from dss.knowledge import Block, KnowledgeBase
from dss.knowledge.base import VOCABULARY, holds_cases
from dss.knowledge.blocks import CHOICES, PLACEHOLDER, SAYS
from dss.knowledge.language import read_term, write_term
from dss.messages import capitalised, in_words, listed
from dss.workbench.conditions import Tree, as_tree, write_condition
from dss.workbench.entries import Entry, Place

SLOPES = {"linsmf": "from", "smf": "from", "linzmf": "up to", "zmf": "up to"}
"""The curves that come down to one number, with the word that goes before it."""
SAYINGS = {kind: in_words(kind) for kind in SAYS} | {
    "conditions": "named condition",
    "recommendations": "advice",
    "alerts": "alert",
    "difficulty": "difficulty factor",
    "for_patient": "words for the patient",
}
REPORT_PARTS = {part: in_words(part) for part in LISTS} | {
    "urgency": "urgency",
    "pulpal": "pulp",
    "apical": "apex",
    "certainty": "certainty of the pulp's diagnosis",
    "severity": "severity",
    "antibiotics": "antibiotics",
    "culprit": "tooth at fault",
    "difficulty": "difficulty of root treatment",
    "recommendations": "advice",
    "assumed": "assumptions",
    "suggested": "drugs suggested",
    "avoid": "drugs to avoid",
}
"""The parts of a report that a test case can ask about."""
FIELDS = {
    "if": "condition",
    "then": "conclusion",
    "say": "wording",
    "says": "part of the report",
    "ask": "tests to ask for",
    "skip": "tests not to ask for",
    "choices": "drugs offered",
    "avoid": "drugs ruled out",
    "label": "name",
    "names": "other names",
    "terms": "",
    "role": "meaning of a blank",
    "expect": "expected answer",
    "never": "answer that must not be given",
    "notation": "tooth notation",
}
"""Settings whose own names would not do in a sentence."""
BLANKS = {"sign": "absent", "supporting": "not tested", "deciding": "unknown, and asked for"}
"""What a blank means, by the role of its finding."""
MARK = "\0"
"""Stands on both sides of each name in a marked sentence."""


def halfway(term: Term) -> float:
    """Where one of `SLOPES` is at half its height, which is where its word starts or stops to apply."""
    return round(sum(term.parameters) / 2, 9)


def curve_in_words(text: str) -> str:
    term = read_term(text)
    if term.shape not in SLOPES:
        return write_term(term)
    return f"{SLOPES[term.shape]} {halfway(term):g} (give or take {halfway(term) - term.parameters[0]:g})"


class Sentences:
    def __init__(self, base: KnowledgeBase) -> None:
        self.base = base
        keys = {name: key.label for name, key in base.vocabulary.inputs.items()}
        outputs = {name: base.output(name).label for name in base.owners}
        uses = Counter([*keys.values(), *outputs.values()])
        self.labels = keys | {name: label if uses[label] == 1 else in_words(name) for name, label in outputs.items()}
        """The words for each finding and output. No output has those of something else."""

    def label(self, name: str, block: Block | None = None) -> str:
        return block.columns[name].label if block and name in block.columns else self.labels.get(name, in_words(name))

    def value(self, name: str, term: str) -> str:
        labels = self.base.output(name).values if name in self.base.owners else {}
        return labels.get(term) or {"known": "recorded", "unknown": "not recorded"}.get(term, in_words(term))

    def condition(self, tree: Tree, block: Block, mark: str = "", top: bool = True) -> str:
        if "join" in tree:
            joint = tree["join"]
            parts = [self.condition(part, block, mark, top=False) for part in tree["parts"]]
            if tree["not"]:
                return f"{'none' if joint == 'or' else 'not all'} of ({'; '.join(parts)})"
            return f" {joint} ".join(parts) if top else f"({f' {joint} '.join(parts)})"
        name, negation = tree["name"], "not " * tree["not"]
        subject = mark + self.label(name, block) + mark
        if "relation" in tree:
            return f"{subject} is {negation}{tree['relation']} {tree['number']}"
        if tree["values"] == ["yes"] and (name not in self.base.owners or self.base.output(name).kind == "fact"):
            return negation + subject
        values = listed([self.value(name, term) for term in tree["values"]], "or")
        return f"{subject} is {negation}{values}".replace(" not not ", " ")

    def typed(self, tree: Tree, block: Block) -> str:
        """A condition as one would type it: by its labels, wherever the rule language reads those back."""
        parser = self.base.parsers[block.name]

        @functools.cache
        def spelt(name: str) -> str:
            word = parser.scope[name]
            rest = "above 0" if word.numeric else next(iter(word.terms))
            with contextlib.suppress(InputError):
                if [c.variable for c in clauses(parser.condition(f"{self.label(name, block)} is {rest}"))] == [name]:
                    return self.label(name, block)
            return in_words(name)

        return write_condition(tree, parser, spelt, in_words)

    def conclusion(self, text: str, block: Block) -> str:
        parsed = self.base.parsers[block.name].conclusions(text)
        first, verb = parsed["conclusions"][0], "is probably" if parsed["probable"] else "is"
        if parsed["capped"]:
            values = [self.value(each.variable, each.term) for each in parsed["conclusions"]]
            return f"{self.label(first.variable)} may be {listed(values, 'or')}"
        parts = [
            self.label(each.variable)
            + f" {verb} {self.value(each.variable, each.term)}" * (block.results[each.variable].kind != "fact")
            for each in parsed["conclusions"]
        ]
        return listed(parts) + f", counted at {parsed['weight']:.0%}" * (parsed["weight"] < 1)

    def saying(self, text: str, choices: Any = ()) -> str:
        """What a rule says, with its placeholders named."""
        drugs = ", or else ".join([choices] if isinstance(choices, str) else choices) or "[the drugs]"
        return PLACEHOLDER.sub(lambda m: drugs if m[1] == CHOICES else f"[{self.label(m[1])}]", text)

    def title(self, file: str) -> str:
        """The subject of a file."""
        name = Path(file).name
        if name == VOCABULARY or holds_cases(name):
            return "Findings" if name == VOCABULARY else "Test cases"
        return self.base[stem].title if (stem := Path(name).stem) in self.base else capitalised(in_words(stem))

    def subject(self, place: Place, entry: Entry) -> str:
        """Such as: advice “night guard”."""
        block, fields = self.base.get(Path(place.file).stem), entry.fields
        if place.kind == "rule" and block:
            if "say" in fields:
                return f"{SAYINGS.get(fields.get('says') or block.says, 'advice')} “{in_words(place.name)}”"
            if "if" not in fields:
                return f"row {in_words(place.name)} of “{block.title}”"
            return f"rule “{in_words(place.name)}” of “{block.title}”"
        if not place.section:
            name = FIELDS.get(place.name, in_words(place.name))
            return f"the {name}" + f" of “{self.title(place.file)}”" * (place.file != VOCABULARY)
        name = entry.path[-1] if place.kind == "test case" else self.label(place.name, block)
        return f"{in_words(place.kind)} “{in_words(name)}”"

    def entry(self, place: Place, fields: Any) -> str:
        """All that an entry holds."""
        if not isinstance(fields, dict):
            return self.field(place, (place.name,), fields)
        words = {name: self.field(place, (name,), value) for name, value in fields.items()}
        if place.kind == "rule" and "if" in fields:
            if "then" in fields:
                return f"If {words['if']}, then {words['then']}."
            return f"If {words['if']}, say “{self.saying(fields['say'], fields.get(CHOICES, ()))}”"
        if place.kind == "test case":
            chart = ", ".join(filter(None, (words.get("chart"), words.get("image")))) or "nothing recorded"
            parts = (("expect", "Expected"), ("never", "Never"))
            return " ".join([f"A patient with {chart}.", *(f"{verb}: {words[n]}." for n, verb in parts if n in words)])
        block = self.base.get(Path(place.file).stem)
        return "; ".join(f"{self.field_name((name,), block)}: {text}" for name, text in words.items() if text)

    def field_name(self, path: tuple[str, ...], block: Block | None) -> str:
        own = block and (path[0] in block.columns or path[0] in block.results)
        first = self.label(path[0], block) if own else FIELDS.get(path[0], in_words(path[0]))
        return " ".join(filter(None, [first, *(f"“{in_words(step)}”" for step in path[1:])]))

    def field(self, place: Place, path: tuple[str, ...], value: Any) -> str:
        """One setting of an entry."""
        block = self.base.get(Path(place.file).stem)
        with contextlib.suppress(InputError):  # a test case may hold what cannot be read
            if block and path in (("if",), ("applies_if",)):
                return self.condition(as_tree(self.base.parsers[block.name].condition(value)), block)
            if block and path == ("then",):
                return self.conclusion(value, block)
            if path == ("role",) and value in BLANKS:
                return BLANKS[value]
            if path[0] == "terms" and len(path) == 2:
                return curve_in_words(value)
        if isinstance(value, dict):
            if path[0] in ("expect", "never"):
                return "; ".join(f"{REPORT_PARTS.get(n, in_words(n))} “{self.answer(n, v)}”" for n, v in value.items())
            parts = ((self.label(name), self.field(place, (*path, name), part)) for name, part in value.items())
            if path == ("chart", "teeth"):
                return "; ".join(f"{tooth.upper()} with {text}" for tooth, text in parts)
            return ", ".join(name if text in ("", "yes") else f"{name} ({text})" for name, text in parts)
        if isinstance(value, list):
            return ", ".join(self.field(place, path, item) for item in value)
        return self.label(value) if path[0] in ("ask", "skip") else in_words(self.saying(value))

    def answer(self, part: str, values: Any) -> str:
        """What a test case expects, or what a report gave, in one of `REPORT_PARTS`."""
        terms = [values] if isinstance(values, str) else list(map(str, values))
        words = [self.label(t) if part in ("next_tests", "assumed") else self.value(part, t) for t in terms]
        return listed(words, "and" if part in LISTS else "or") or "none"

    def message(self, text: str) -> str:
        """A problem's message, without its files, lines and code names."""
        text = re.sub(r" \(line \d+\)| If it is meant, change the promise in \S+", "", text)
        text = re.sub(r"(?:(?<!\S)[^\s:]*(?::[^\s:]+)?[/\\])?([\w-]+\.ya?ml)(?::\d+)?", self._titled, text)
        text = re.sub(r"(?<=a value of )(\w+)(.*)", lambda m: self.label(m[1]) + in_words(m[2]), text)
        text = re.sub(r"(?<=say what )(\w+) is, as in '\1", lambda m: m[0].replace(m[1], self.label(m[1])), text)
        text = re.sub(r"(?:(?<=with )|(?<=, ))(\w+): (yes\b)?", self._recorded, text)
        text = re.sub(r"(?<=rule )(\w*_\w+)", lambda m: f"“{in_words(m[1])}”", text)
        text = re.sub(r"\w*_\w+", lambda m: self.label(m[0]), text).replace(" | ", ", ")
        for code, plain in _PLAINER.items():
            text = text.replace(code, plain)
        return capitalised(text)

    def _recorded(self, match: re.Match[str]) -> str:
        return self.label(match[1]) + ": " * (not match[2]) if match[1] in self.labels else match[0]

    def _titled(self, match: re.Match[str]) -> str:
        return f"“{self.title(match[1])}”"


_PLAINER: Mapping[str, str] = {
    "a finding or a block's output": "a finding",
    "an output of this block": "something that this subject concludes",
    "Put back the rule that did so, with no further condition on it": "No change may do that",
    "unknown key": "there would be no finding",
    "'say:'": "its wording",
    "'if:'": "a condition",
    "'then:'": "a conclusion",
    "'source:'": "a source",
    "add 'expect:' or 'never:'": "say what the answer must be",
    "use letters, digits and underscores, and no rule word": "choose another",
}
