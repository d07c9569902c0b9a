"""Which keys of the vocabulary a record system's codes stand for, by the `codes` of each key."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from dss.knowledge.history_words import BY_NAME, HistoryWords, history_words
from dss.knowledge.vocabulary import CODE, Key, Vocabulary
from dss.reports import fhir
from dss.service.fhir_resources import Concept

SYSTEMS = {
    "atc": "http://www.whocc.no/atc",
    "icd10": "http://hl7.org/fhir/sid/icd-10*",  # with the national versions
    "loinc": fhir.LOINC,
    "rxnorm": "http://www.nlm.nih.gov/research/umls/rxnorm",
    "snomed": "http://snomed.info/sct",
}
"""The short names that `codes` may use."""


@dataclass(frozen=True)
class Code:
    """One code of one key."""

    key: Key
    system: str
    pattern: str
    value: str
    """The value that the code stands for, or "" if it names only the key."""
    kind: str
    """`allergy`, `medicine` or `condition` if the code counts only in that list of the history."""
    ever: bool
    """Whether it still counts once it has stopped or resolved."""
    names: HistoryWords

    def matches(self, concept: Concept) -> bool:
        if self.system == BY_NAME:
            found = self.names.words(" ".join(concept.words))
        else:
            found = [coding.code for coding in concept.coding if fnmatchcase(coding.system, self.system)]
        return any(fnmatchcase(code, self.pattern) for code in found)


def codes_of(vocabulary: Vocabulary) -> Iterator[Code]:
    for key in vocabulary.keys.values():
        for match in filter(None, map(CODE.fullmatch, key.codes)):
            ever, kind, system, patterns, value = match.groups("")
            for pattern in patterns.split():
                yield Code(
                    key, SYSTEMS.get(system, system), pattern, value, kind, bool(ever), history_words(vocabulary)
                )
