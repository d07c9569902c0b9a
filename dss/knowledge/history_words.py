"""Allergies, medicines, conditions and signs in free text, found by the `name` entries of the vocabulary's `codes`."""

import fnmatch
import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dss.knowledge.vocabulary import CODE, Vocabulary

BY_NAME = "name"
"""In place of a code's system: match the words that a person reads."""
ALLERGY, MEDICINE, CONDITION, SIGN = "allergy", "medicine", "condition", "sign"
HEADINGS = {ALLERGY: "Allergies", MEDICINE: "Medicines", CONDITION: "Conditions"}
"""A line that starts with one of these and a colon is a list of that kind."""

SHORTEST_MISSPELT = 7
"""A word of this many letters may be a drug's name with one slip. A shorter one is too often an ordinary word."""
LONGEST_NAME = 30

_KINDS = {heading.lower(): kind for kind, heading in HEADINGS.items()}
_SENTENCE_END = re.compile(r"[.;!?](?:\s|$)")
_CLAUSE_END = re.compile(r"[,;()]|\s[-\u2013/]\s|\b(?:but|except|apart from|other than|nkda|nka|nad)\b")
_NEW_STATEMENT = re.compile(
    r"(?<!\bnot)(?<!\bnever)(?<!\blonger)(?<!\bdenies)(?<!\bcurrently)(?<!\bbeen)(?<!\bor)"
    r" (?=(?:on|takes|taking|has|is|allergic)\b)"
)
"""Where a denial ends without a comma, as in "no allergies takes warfarin"."""
_ITEM_END = re.compile(r"[,;&+](?![^(]*\))|\band\b")
_DENIAL = re.compile(r"\b(?:no|not(?! able)|nil|none|never|denies|without)\b.*")
_ALLERGY_WORD = re.compile(r"allerg|intoleran")
_SOLE_ALLERGY = re.compile(r"(?:allerg\w*|nkda|nka)\W+(?:except|apart from|other than)")
_BAD_REACTION = re.compile(
    r"anaphyla|\breact|\brash|\bhives|\bwheez|\bavoid|contraindicat|\bcan(?:no|['\u2019]?)t (?:take|have|tolerate)"
)
_TAKEN = re.compile(r"\b(?:took|taken|takes|taking|given|had|on|prescribed)\b")
_FORBIDDEN = re.compile(r"(?:no|not for|never give) ([\w-]+)\W*")
_NO_SIGN = re.compile(
    r"\b(?:if|should|in case|warn\w*)\b.*|[^,]*\b(?:fine|normal\w*|ok|okay)\b|\b(?:can|(?<!not )able to) \w+"
)
"""What the patient was told to watch for, or can do, is no sign."""


class Mentions(NamedTuple):
    keys: list[str]
    """The findings that the text speaks of."""
    unknown: dict[str, list[str]]
    """By kind, the items of its lists that name no finding."""
    signs: list[str]
    """The signs that it may describe, as `key` or `key=value`. They are too easily misread to be taken as found."""
    drugs: list[str]
    """The drugs that it names with no word against them, as written."""


def words_and_pairs(text: str) -> list[str]:
    """The words in lower case, then each two neighbours joined by an underscore."""
    words = re.findall(r"[^\W_]+", text.lower())
    return [*words, *map("_".join, itertools.pairwise(words))]


def _slips(name: str) -> Iterator[str]:
    """The name with one letter after the first dropped, swapped, added or changed. "?" stands for the new letter."""
    for n in range(1, len(name) + 1):
        start, letter, rest = name[:n], name[n : n + 1], name[n + 1 :]
        yield from (start + rest, start + rest[:1] + letter + rest[1:], f"{start}?{letter}{rest}", f"{start}?{rest}")


class HistoryWords:
    def __init__(self, vocabulary: Vocabulary) -> None:
        patterns = defaultdict[tuple[str, str], list[str]](list)
        self._drugs: dict[str, str] = {}
        """The drugs' names, by their slips."""
        for key in vocabulary.keys.values():
            for code in filter(None, map(CODE.fullmatch, key.codes)):
                _, kind, system, names, value = code.groups("")
                if system == BY_NAME and (kind == SIGN or (kind and not value and "yes" in key.values)):
                    patterns[kind, f"{key.name}={value}" if value else key.name] += map(
                        fnmatch.translate, names.split()
                    )
                    for name in names.split() if kind in (ALLERGY, MEDICINE) else ():
                        if name.isalpha() and len(name) >= SHORTEST_MISSPELT:
                            self._drugs |= dict.fromkeys(_slips(name), name)
        self._patterns = {place: re.compile("|".join(each)) for place, each in patterns.items()}

    def words(self, text: str) -> list[str]:
        """As `words_and_pairs`, and then the name of each drug that the text misspells."""
        words = words_and_pairs(text)
        return [*words, *(name for word in words if (name := self._drug(word)) and name != word)]

    def _drug(self, word: str) -> str | None:
        if not word.isalpha() or word.endswith("ing") or not SHORTEST_MISSPELT <= len(word) <= LONGEST_NAME:
            return None
        forms = (word, *(f"{word[:n]}?{word[n + 1 :]}" for n in range(1, len(word))))
        return next((self._drugs[form] for form in forms if form in self._drugs), None)

    def read(self, text: str) -> Mentions:
        """What is denied, as in "not allergic to penicillin", is left out. In any other doubt a mention counts."""
        found = Mentions([], defaultdict(list), [], [])
        for line in text.splitlines():
            heading, _, items = line.partition(":")
            kind = _KINDS.get(heading.strip().lower(), "")
            for item in _ITEM_END.split(items) if kind else ():
                found.keys.extend(named := self._named(stated := _stated(item), kind))
                if not named and re.search(r"\w", stated):
                    found.unknown[kind].append(item.strip())
            for sentence in _SENTENCE_END.split(line.lower()) if kind != ALLERGY else ():
                self._read_sentence(sentence, found)
        return found._replace(keys=list(dict.fromkeys(found.keys)), unknown=dict(found.unknown))

    def _read_sentence(self, sentence: str, found: Mentions) -> None:
        stated, allergies = _stated(sentence), self._allergies(sentence)
        words = [word for word in self.words(stated) if not {*self._named(word, ALLERGY)} & {*allergies}]
        found.keys.extend([*allergies, *self._matching(words, MEDICINE), *self._matching(words, CONDITION)])
        found.signs.extend(self._named(_NO_SIGN.sub("", stated), SIGN))
        found.drugs.extend(word for word in words if "_" not in word and self._matching([word], ALLERGY))

    def _allergies(self, sentence: str) -> list[str]:
        """The drugs that a sentence warns against. One that was merely taken is not meant by another's allergy."""
        stated, clauses = _stated(sentence), [clause.strip() for clause in _CLAUSE_END.split(sentence)]
        if _BAD_REACTION.search(stated):
            meant = clauses
        elif _ALLERGY_WORD.search(stated) or _SOLE_ALLERGY.search(sentence):
            meant = [clause for clause in clauses if _ALLERGY_WORD.search(clause) or not _TAKEN.search(clause)]
            if "allergic to" not in stated and not self._named(", ".join(meant), ALLERGY):  # "had penicillin, allergic"
                meant = clauses
        else:
            meant = [forbidden[1] for forbidden in map(_FORBIDDEN.fullmatch, clauses) if forbidden]
        return self._named(", ".join(meant), ALLERGY)

    def _named(self, text: str, kind: str) -> list[str]:
        return self._matching(self.words(text), kind)

    def _matching(self, words: list[str], kind: str) -> list[str]:
        return [key for (of, key), names in self._patterns.items() if of == kind and any(map(names.match, words))]


@functools.lru_cache(maxsize=4)
def history_words(vocabulary: Vocabulary) -> HistoryWords:
    return HistoryWords(vocabulary)


def _stated(text: str) -> str:
    """Without each denial, from its first word to the end of its clause."""
    clauses = (part for clause in _CLAUSE_END.split(text.lower()) for part in _NEW_STATEMENT.split(clause))
    return ", ".join(_DENIAL.sub("", clause) for clause in clauses)
