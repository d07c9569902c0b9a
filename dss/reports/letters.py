"""The letters of lesions, which are the same on the screen, in pictures and in words."""

import itertools
from collections.abc import Iterator

from dss import messages
from dss.host import DENTIST, Analysis
from dss.model.evidence import Evidence, FilmEvidence
from dss.model.finding import Finding

PROBABLE, POSSIBLE = (least for least, _ in messages.LIKELIHOODS[1:3])
"""A finding that is only possible is dashed, and one below that is not drawn."""
TREATMENTS = ("restoration", "crown", "root_filling", "implant", "missing_tooth")
"""Kinds of finding that show earlier dentistry, not disease."""
MOST_LETTERED = 60
LETTERS = "ABCDEFGHJKMNPQSTUVWXYZ"
"""Lesions are lettered, as a number would be read as a tooth's. No letter looks like a digit or names a side."""


def lesions_on(evidence: FilmEvidence, image: int) -> list[Evidence]:
    """One mark for each lesion or filling on one image."""
    return [first for group in evidence.lesions if (first := next((e for e in group if e.image == image), None))]


def is_disease(finding: Finding) -> bool:
    return finding.probability >= POSSIBLE and finding.kind not in ("tooth", *TREATMENTS)


def letters_of(analysis: Analysis, evidence: FilmEvidence, image: int) -> dict[Evidence, str]:
    """The letter of each lesion on one image. Dismissing or adding a mark leaves the others their letters."""
    shown = {item.mark: item for item in lesions_on(evidence, image)}
    marks = [mark for mark in analysis.marks if mark.id in shown] + list(analysis.dismissed)
    marks.sort(key=lambda mark: (mark.plugin == DENTIST, mark.simulated, -mark.finding.probability, mark.id))
    lettered = zip([mark for mark in marks if is_disease(mark.finding)][:MOST_LETTERED], _letters(), strict=False)
    return {shown[mark.id]: letter for mark, letter in lettered if mark.id in shown}


def _letters() -> Iterator[str]:
    return ("".join(word) for length in itertools.count(1) for word in itertools.product(LETTERS, repeat=length))
