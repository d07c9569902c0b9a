"""The parts of a report that come from its films."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from dss import messages
from dss.diagnosis.advice import Speech
from dss.diagnosis.culprit import Inputs
from dss.diagnosis.evaluator import Evaluator
from dss.diagnosis.film_inputs import FilmInputs
from dss.model.evidence import Film, FilmEvidence
from dss.model.report import Abstention, Advice, ChartRow, FilmAdvice, Focus, Image, Mark

FILM_CONFLICT = "film_of_another_tooth"
"""The id of the alert for a film that cannot show its tooth."""


def film_fields(films: FilmEvidence, charted: Collection[str | None], inputs: FilmInputs) -> dict[str, Any]:
    images = [_image(film) for film in films.films]
    on_charted = {item for tooth in charted for item in films.by_tooth.get(tooth, ())}
    rows = [
        ChartRow(
            first.tooth, first.finding.kind, round(float(first.finding.probability), 4), [each.id for each in group]
        )
        for group in films.lesions
        for first in group[:1]
    ]
    return {
        "images": images,
        "findings": [
            Mark.of(item, item in on_charted and (item.finding.kind == "tooth" or inputs.is_read(item)))
            for item in films.evidence
        ],
        "chart": sorted(rows, key=lambda row: (row.tooth is None, row.tooth or "")),
        "abstentions": [
            Abstention(plugin, reason, n)
            for n, film in enumerate(films.films)
            for plugin, reason in film.abstentions.items()
        ],
        "modality": images[0].modality if images else None,
        "focus": images[0].focus if images else None,
    }


def _image(film: Film) -> Image:
    focus = Focus(film.how, [round(float(edge)) for edge in film.box] if film.box else None)
    return Image(film.name, film.modality, focus, film.patient_right, film.side_stated)


def film_alerts(films: FilmEvidence) -> list[Advice]:
    """An alert for each film that cannot show the tooth that it was given for."""
    texts = (
        messages.FILM_CONFLICT.format(name=film.name, reason=film.conflict) for film in films.films if film.conflict
    )
    return [Advice(FILM_CONFLICT, text, messages.FILM_CONFLICT_SOURCE) for text in texts]


def film_advice(
    evaluator: Evaluator, teeth: Sequence[tuple[Inputs, tuple[int, ...]]], speech: Callable[[tuple[int, ...]], Speech]
) -> list[FilmAdvice]:
    """What the rules that read a tooth's findings say of the teeth that were not examined, each sentence once."""
    found: dict[Advice, list[str]] = {}
    for inputs, said in teeth:
        for advice in speech(tuple(n for n in said if evaluator.about_film[n])).advice("recommendations", inputs):
            found.setdefault(advice, []).append(inputs.chart.fdi or "")
    return [FilmAdvice(advice.id, advice.text, advice.source, numbers) for advice, numbers in found.items()]
