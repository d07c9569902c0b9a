"""The rule language: sentences, table rows and membership curves."""

import functools
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from dss.errors import InputError, suggest
from dss.fuzzy import Compare, Conclusion, Condition, Is, Join, Not, Term
from dss.fuzzy.terms import SHAPES
from dss.yaml_reader import as_number, name_of

MAYBE = 0.5
"""The most that "may be" gives: enough to stop another answer, never enough to decide."""
MAX_WORDS = 400
MAX_NESTING = 12
MAX_PHRASE = 8
"""The most words that are tried together as one name or value."""

KEYWORDS = {"if", "then", "is", "not", "and", "or", "any", "with", "may", "above", "below", "at", "known", "unknown"}

CURVES = {
    "linsmf": "rises from {} to {}",
    "linzmf": "falls from {} to {}",
    "smf": "rises smoothly from {} to {}",
    "zmf": "falls smoothly from {} to {}",
    "trimf": "rises from {} peaks at {} and ends at {}",
    "trapmf": "rises from {} to {} and falls from {} to {}",
    "pimf": "rises smoothly from {} to {} and falls smoothly from {} to {}",
    "gaussmf": "bell of width {} at {}",
}


class Word(Struct, frozen=True, dict=True):
    """What a rule may say about one name."""

    terms: Collection[str]
    numeric: bool = False
    names: Collection[str] = ()
    """Other ways of writing the name, such as its label."""
    synonyms: Mapping[str, str] = {}
    """Other ways of writing the terms."""
    is_diagnosis: bool = False
    """Whether a term of several words, such as "pulp necrosis", is a condition by itself."""

    @functools.cached_property
    def spellings(self) -> dict[str, tuple[str, ...]]:
        """The terms that each spelling stands for. Words that end several terms stand for them all."""
        endings = sorted({term.partition("_")[2] for term in self.terms})
        shared = {end: tuple(t for t in self.terms if t.endswith(f"_{end}")) for end in endings if "_" in end}
        return shared | {name: (term,) for name, term in self.synonyms.items()} | {t: (t,) for t in self.terms}


Scope = Mapping[str, Word]
_Meaning = TypeVar("_Meaning")


def read_term(text: str) -> Term:
    """One of `CURVES`, or a MATLAB shape and its numbers, such as `gbellmf 2 4 6`."""
    words = text.lower().split()
    numbers = {word: as_number(word) for word in words if not word[0].isalpha()}
    pattern = " ".join("{}" if word in numbers else word for word in words)
    shape = {form: name for name, form in CURVES.items()}.get(pattern, pattern.replace(" {}", ""))
    if shape not in SHAPES:
        forms = ", ".join(f"'{form.replace('{}', 'N')}'" for form in CURVES.values())
        raise InputError(f"expected a curve, found '{text[:60]}'; write one of {forms}")
    return Term(shape, tuple(numbers[word] for word in words if word in numbers))


def write_term(term: Term) -> str:
    form = CURVES.get(term.shape, term.shape + " {}" * len(term.parameters))
    return form.format(*(f"{number:.15g}" for number in term.parameters))


def check_name(name: str) -> str:
    if name in KEYWORDS or not re.fullmatch(r"\w{1,60}", name):
        raise InputError(f"'{name[:60]}' cannot be a name; use letters, digits and underscores, and no rule word")
    return name


Parsed = dict[str, Any]
"""Fields of a `Rule`."""


class Parser:
    """Reads the rules of one block: `scope` is what they may ask, `outputs` what they may conclude."""

    def __init__(self, scope: Scope, columns: Sequence[str], outputs: Scope) -> None:
        self.scope, self.columns, self.outputs = scope, columns, outputs
        self._spellings, self._output_spellings = _spellings(scope), _spellings(outputs)
        self._diagnoses = {term: name for name, word in scope.items() if word.is_diagnosis for term in word.spellings}
        self._condition_cell = functools.cache(self._read_condition_cell)
        self._conclusion_cells = functools.cache(self._read_conclusion_cells)

    def rule(self, text: str) -> Parsed:
        """`if ... then ...`, or a row `cell | cell -> cell | cell`."""
        if "->" in text:
            return self._row(text)
        if not (match := re.fullmatch(r"\s*if\s(.*)\sthen\s(.*)", text, re.IGNORECASE | re.DOTALL)):
            raise InputError(f"expected 'if ... then ...' or a table row with '->', found '{text[:60]}'")
        return {"condition": self.condition(match[1]), **self.conclusions(match[2])}

    def condition(self, text: str) -> Condition:
        words = _Words(text)
        condition = self._join(words, 0)
        words.end("'and' or 'or'")
        return condition

    def conclusions(self, text: str) -> Parsed:
        """`fact`, `name is [probably] term` and so on joined by `and`, or `name may be a or b`; then a weight."""
        text, weight = _weighted(text)
        words, conclusions, maybe, probable = _Words(text), list[Conclusion](), False, False
        while not maybe and (not conclusions or words.take("and")):
            name = words.phrase(self._output_spellings, "an output of this block")
            word = self.outputs[name]
            terms = {spelling: terms[0] for spelling, terms in word.spellings.items() if len(terms) == 1}
            if not conclusions and words.take("may", "be"):
                while not conclusions or words.take("or"):
                    conclusions.append(Conclusion(name, words.phrase(terms, f"a value of {name}")))
                maybe, weight = True, min(weight, MAYBE)
            elif words.take("is"):
                probable |= "probably" not in terms and words.take("probably")
                conclusions.append(Conclusion(name, words.phrase(terms, f"a value of {name}")))
            else:
                conclusions.append(Conclusion(name, _bare(name, word)))
        words.end("'and' or 'with weight'")
        return {"conclusions": tuple(conclusions), "weight": weight, "capped": maybe, "probable": probable}

    def _row(self, text: str) -> Parsed:
        left, right = text.split("->", 1)
        if len(cells := left.split("|")) != len(self.columns):
            raise InputError(f"expected {len(self.columns)} cells ({' | '.join(self.columns)}), found {len(cells)}")
        parts = tuple(filter(None, map(self._condition_cell, self.columns, cells)))
        if not parts:
            raise InputError("every cell is 'any', so the rule has no condition")
        return {"condition": Join("and", parts), **self._conclusion_cells(right)}

    def _read_condition_cell(self, column: str, cell: str) -> Condition | None:
        if name_of(cell) == "any":
            return None
        words = _Words(cell)
        condition = self._predicate(words, column)
        words.end("'|'")
        return condition

    def _read_conclusion_cells(self, text: str) -> Parsed:
        text, weight = _weighted(text)
        if len(cells := text.split("|")) != len(self.outputs):
            raise InputError(f"expected {len(self.outputs)} cells after '->' ({' | '.join(self.outputs)})")
        said = [f"{name} is {cell}" for name, cell in zip(self.outputs, cells, strict=True) if name_of(cell) != "any"]
        return self.conclusions(" and ".join(said)) | {"weight": weight}

    def _join(self, words: "_Words", depth: int) -> Condition:
        parts = [self._clause(words, depth)]
        for word in ("and", "or"):
            while words.take(word):
                parts.append(self._clause(words, depth))
            if len(parts) > 1:
                if words.peek() in ("and", "or"):
                    raise InputError("'and' and 'or' are mixed; add brackets to say which goes first")
                return Join("and" if word == "and" else "or", tuple(parts))
        return parts[0]

    def _clause(self, words: "_Words", depth: int) -> Condition:
        if depth > MAX_NESTING:
            raise InputError(f"brackets and 'not' are nested more than {MAX_NESTING} deep")
        if words.take("not"):
            return Not(self._clause(words, depth + 1))
        if words.take("("):
            inner = self._join(words, depth + 1)
            words.close()
            return inner
        count = 0 if words.stands_alone(self._spellings) else words.match(self._diagnoses)
        if count > 1 and count >= words.match(self._spellings) and words.peek(count) != "is":
            start, name = words.position, words.phrase(self._diagnoses, "a diagnosis")
            words.position = start
            return self._predicate(words, name)
        name = words.phrase(self._spellings, "a finding or a block's output")
        return self._predicate(words, name) if words.take("is") else Is(name, _bare(name, self.scope[name]))

    def _predicate(self, words: "_Words", name: str) -> Condition:
        negated, word = words.take("not"), self.scope[name]
        predicate: Condition
        for relation in ("above", "below", "at least", "at most"):
            if words.take(*relation.split()):
                if not word.numeric:
                    raise InputError(f"{name} is not a number; its values are {', '.join(word.terms)}")
                predicate = Compare(name, relation, words.number())
                break
        else:
            parts = tuple(Is(name, term) for term in dict.fromkeys(self._values(words, name)))
            predicate = Join("or", parts) if len(parts) > 1 else parts[0]
        return Not(predicate) if negated else predicate

    def _values(self, words: "_Words", name: str) -> list[str]:
        """`a`, `a or b`, or `one of (a, b)`."""
        word, expected = self.scope[name], f"a value of {name}"
        listed = words.take("one", "of", "(")
        terms = list(words.phrase(word.spellings, expected))
        while words.take(",") or words.take("or") if listed else self._takes_another_value(words, word):
            words.take("or")
            terms += words.phrase(word.spellings, expected)
        if listed:
            words.close()
        return terms

    def _takes_another_value(self, words: "_Words", word: Word) -> bool:
        """Take an `or` that joins two values of one name, and leave one that joins two conditions."""
        start = words.position
        if words.take("or"):
            as_value, as_name = words.match(word.spellings), words.match(self._spellings)
            own_word = words.peek() in word.terms and as_value >= as_name
            if (own_word or as_value > as_name) and words.peek(as_value) != "is":
                return True
        words.position = start
        return False


def _spellings(scope: Scope) -> dict[str, str]:
    return {other: name for name, word in scope.items() for other in word.names} | {name: name for name in scope}


def _bare(name: str, word: Word) -> str:
    if "yes" not in word.terms:
        example = next((term for term in word.terms if term not in KEYWORDS), "above 1")
        raise InputError(f"say what {name} is, as in '{name} is {example}'")
    return "yes"


def _weighted(text: str) -> tuple[str, float]:
    text, *rest = re.split(r"\bwith\s+weight\b", text, maxsplit=1, flags=re.IGNORECASE)
    weight = as_number(rest[0]) if rest else 1.0
    if not 0 <= weight <= 1:
        raise InputError(f"a weight must be from 0 to 1, found {weight:g}")
    return text, weight


class _Words:
    _ENDS = ("", "is", "and", "or", "may", ")", ",")
    """What may follow a name or a value."""

    def __init__(self, text: str) -> None:
        self.words, self.position = re.findall(r"[(),]|[^\s(),]+", text.lower()), 0
        if len(self.words) > MAX_WORDS:
            raise InputError(f"a rule may have {MAX_WORDS} words; split this one")

    def peek(self, ahead: int = 0) -> str:
        return self.words[self.position + ahead] if self.position + ahead < len(self.words) else ""

    def take(self, *phrase: str) -> bool:
        if found := tuple(self.words[self.position : self.position + len(phrase)]) == phrase:
            self.position += len(phrase)
        return found

    def number(self) -> float:
        """The next word as a number, which may have a decimal comma."""
        count = 3 if self.peek(1) == "," else 1
        self.position += count
        return as_number("".join(self.words[self.position - count : self.position]))

    def stands_alone(self, spellings: Collection[str]) -> bool:
        """Whether the next word is one of `spellings`, and no longer phrase begins with it."""
        return self.peek() in spellings and self.peek(1) in self._ENDS

    def match(self, spellings: Collection[str]) -> int:
        """How many of the next words make one of `spellings`: one if that can stand alone, else as many as will."""
        if self.stands_alone(spellings):
            return 1
        counts = range(min(MAX_PHRASE, len(self.words) - self.position), 0, -1)
        return next((count for count in counts if self._joined(count) in spellings), 0)

    def phrase(self, spellings: Mapping[str, _Meaning], expected: str) -> _Meaning:
        if not (count := self.match(spellings)):
            words = self._joined(next(n for n in range(len(self.words) + 1) if self.peek(n) in self._ENDS))
            found = f"'{(words.replace('_', ' ') if words != self.peek() else words)[:60] or self.peek()}'"
            raise InputError(
                f"expected {expected}, found {found if self.peek() else 'nothing'}{suggest(words, spellings)}"
            )
        meaning = spellings[self.peek() if self.peek() in spellings and count == 1 else self._joined(count)]
        self.position += count
        return meaning

    def close(self) -> None:
        if not self.take(")"):
            raise InputError(
                f"expected a closing bracket, found {repr(self.peek()[:60]) if self.peek() else 'nothing'}"
            )

    def end(self, expected: str) -> None:
        if self.peek():
            raise InputError(f"expected {expected}, found '{self.peek()[:60]}'")

    def _joined(self, count: int) -> str:
        return name_of(" ".join(self.words[self.position : self.position + count]))
