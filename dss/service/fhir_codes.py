"""Which keys of the vocabulary a record system's codes stand for, by the `codes` of each key."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from dss.knowledge.history_words import BY_NAME, history_words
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


def matching(codes: Iterable[Code], concepts: list[Concept], vocabulary: Vocabulary) -> Iterator[Code]:
    """Those of `codes` that one of the concepts has, among its codings or its words."""
    words = [word for concept in concepts for word in history_words(vocabulary).words(" ".join(concept.words))]
    codings = [coding for concept in concepts for coding in concept.coding]
    for code in codes:
        if code.system == BY_NAME:
            found = words
        else:
            found = [coding.code for coding in codings if fnmatchcase(coding.system, code.system)]
        if any(fnmatchcase(each, code.pattern) for each in found):
            yield code


def codes_of(vocabulary: Vocabulary) -> Iterator[Code]:
    for key in vocabulary.keys.values():
        for match in filter(None, map(CODE.fullmatch, key.codes)):
            ever, kind, system, patterns, value = match.groups("")
            for pattern in patterns.split():
                yield Code(key, SYSTEMS.get(system, system), pattern, value, kind, bool(ever))
