"""Allergies, medicines and conditions in free text, found by the `name` entries of the vocabulary's `codes`."""

import fnmatch
import functools
import itertools
import re
from collections import defaultdict
from typing import NamedTuple

from dss.knowledge.vocabulary import CODE, Vocabulary

BY_NAME = "name"
"""In place of a code's system: match the words that a person reads."""
ALLERGY, MEDICINE, CONDITION = "allergy", "medicine", "condition"
HEADINGS = {ALLERGY: "Allergies", MEDICINE: "Medicines", CONDITION: "Conditions"}
"""A line that starts with one of these and a colon is a list of that kind."""

_KINDS = {heading.lower(): kind for kind, heading in HEADINGS.items()}
_SENTENCE_END = re.compile(r"[.;!?](?:\s|$)")
_CLAUSE_END = re.compile(r"[,;()]|\s[-\u2013/]\s|\b(?:but|except|apart from|other than|nkda|nka|nad)\b")
_NEW_STATEMENT = re.compile(
    r"(?<!\bnot)(?<!\bnever)(?<!\blonger)(?<!\bdenies)(?<!\bcurrently)(?<!\bbeen)(?<!\bor)"
    r" (?=(?:on|takes|taking|has|is|allergic)\b)"
)
"""Where a denial ends without a comma, as in "no allergies takes warfarin"."""
_ITEM_END = re.compile(r"[,;&+](?![^(]*\))|\band\b")
_DENIAL = re.compile(r"\b(?:no|not|nil|none|never|denies|without)\b.*")
_ALLERGY_WORD = re.compile(r"allerg|anaphyla|intoleran|\breact|\bcan(?:no|['\u2019]?)t (?:take|have)")


class Mentions(NamedTuple):
    keys: list[str]
    """The findings that the text speaks of."""
    unknown: dict[str, list[str]]
    """By kind, the items of its lists that name no finding."""


def words_and_pairs(text: str) -> list[str]:
    """The words in lower case, then each two neighbours joined by an underscore."""
    words = re.findall(r"[^\W_]+", text.lower())
    return [*words, *map("_".join, itertools.pairwise(words))]


class HistoryWords:
    def __init__(self, vocabulary: Vocabulary) -> None:
        patterns = defaultdict[tuple[str, str], list[str]](list)
        for key in vocabulary.keys.values():
            for code in filter(None, map(CODE.fullmatch, key.codes)):
                _, kind, system, names, value = code.groups("")
                if system == BY_NAME and kind and not value and "yes" in key.values:
                    patterns[kind, key.name] += map(fnmatch.translate, names.split())
        self._patterns = {place: re.compile("|".join(each)) for place, each in patterns.items()}

    def read(self, text: str) -> Mentions:
        """What is denied, as in "not allergic to penicillin", is left out. In any other doubt a mention counts."""
        keys, unknown = list[str](), defaultdict[str, list[str]](list)
        for line in text.splitlines():
            heading, _, items = line.partition(":")
            kind = _KINDS.get(heading.strip().lower(), "")
            for item in _ITEM_END.split(items) if kind else ():
                keys += (named := self._named(stated := _stated(item), kind))
                if not named and re.search(r"\w", stated):
                    unknown[kind].append(item.strip())
            for sentence in _SENTENCE_END.split(line) if kind != ALLERGY else ():
                stated = _stated(sentence)
                allergies = self._named(sentence, ALLERGY) if _ALLERGY_WORD.search(stated) else []
                taken = [word for word in words_and_pairs(stated) if not (allergies and self._named(word, ALLERGY))]
                keys += [*allergies, *self._matching(taken, MEDICINE), *self._matching(taken, CONDITION)]
        return Mentions(list(dict.fromkeys(keys)), dict(unknown))

    def _named(self, text: str, kind: str) -> list[str]:
        return self._matching(words_and_pairs(text), kind)

    def _matching(self, words: list[str], kind: str) -> list[str]:
        return [key for (of, key), names in self._patterns.items() if of == kind and any(map(names.match, words))]


@functools.lru_cache(maxsize=4)
def history_words(vocabulary: Vocabulary) -> HistoryWords:
    return HistoryWords(vocabulary)


def _stated(text: str) -> str:
    """Without each denial, from its first word to the end of its clause."""
    clauses = (part for clause in _CLAUSE_END.split(text.lower()) for part in _NEW_STATEMENT.split(clause))
    return ", ".join(_DENIAL.sub("", clause) for clause in clauses)
