"""Each tooth's inputs to the rules, once it is known which tooth explains the complaint.

Every tooth is first judged with the complaint. If one explains it best, the others are judged on their own findings.
"""

import functools

import numpy as np
from msgspec import Struct

from dss.diagnosis.evaluator import EXPLAINS, Evaluator
from dss.diagnosis.film_inputs import FilmInputs
from dss.diagnosis.notes import read_notes
from dss.fuzzy.program import Program
from dss.model.evidence import FilmEvidence
from dss.model.tooth import BY_FDI, Tooth
from dss.model.visit import ToothChart, Values, Visit

SOURCE = "complaint_source"


class Inputs(Struct, frozen=True):
    """All that the rules are told about one tooth."""

    chart: ToothChart
    values: dict[str, str | float]
    wording: dict[str, str] = {}
    """What a rule's text quotes for an input in place of its value, such as a plugin's note."""


class Examination(Struct, frozen=True):
    teeth: list[Inputs]
    """The charted teeth, in the order of the visit."""
    lead: Inputs
    """The culprit or the only tooth. Failing that, the patient and the complaint with no tooth."""
    suspects: list[str] = []
    on_films_only: list[Inputs] = []
    """Teeth that were not examined, but have findings on a film."""

    @property
    def has_lead_tooth(self) -> bool:
        return len(self.teeth) == 1 or self.lead.chart.tooth is not None

    @property
    def everyone(self) -> list[Inputs]:
        return [*self.teeth, *([] if self.has_lead_tooth else [self.lead]), *self.on_films_only]


class Examiner:
    def __init__(self, evaluator: Evaluator) -> None:
        vocabulary, self._compiler = evaluator.base.vocabulary, evaluator.compiler
        self._vocabulary = vocabulary
        self.film_inputs = FilmInputs(evaluator.base)
        self._complaint = {name for name, key in vocabulary.keys.items() if key.belongs_to == "complaint"}
        self._differences = [key for key in vocabulary.calculated.values() if key.difference]
        self._shared = [key for key in vocabulary.calculated.values() if key.on_another_tooth]
        self._ranks = EXPLAINS in evaluator.values

    def examine(self, visit: Visit, films: FilmEvidence) -> Examination:
        anywhere = self.film_inputs.read(films.evidence, anywhere=True)
        noted = read_notes(visit, self._vocabulary)
        general = {**visit.general, **anywhere.values, **noted.values}
        teeth = [self._inputs(chart, general, films) for chart in visit.teeth]
        on_films_only = self._on_films_only(visit, general, films) if films.films else []
        patient = teeth[0] if len(teeth) == 1 else self._inputs(ToothChart(), general, FilmEvidence(films.films))
        for each in (*teeth, patient):
            each.wording.update(anywhere.notes, **noted.wording)
        if len(teeth) == 1:
            return Examination(teeth, teeth[0], [], on_films_only)
        best = self._explain_best(teeth)
        if best is not None:
            outcome = {0: "no_tooth", 1: "this_tooth"}.get(len(best), "several_teeth")
            patient.values[SOURCE] = outcome
            for n, tooth in enumerate(teeth):
                tooth.values[SOURCE] = outcome if n in best or not best else "another_tooth"
                for name in () if n in best else (self._complaint & general.keys()) - tooth.chart.values.keys():
                    del tooth.values[name]
        if best and len(best) == 1:
            return Examination(teeth, teeth[best[0]], [], on_films_only)
        suspects = [fdi for n in best or () if (fdi := teeth[n].chart.fdi)]
        return Examination(teeth, patient, suspects, on_films_only)

    def _explain_best(self, teeth: list[Inputs]) -> list[int] | None:
        """Tell each tooth about the others, and give those that explain the complaint best; None if no rule says."""
        rows = self._compiler.rows([tooth.values for tooth in teeth])
        for key, degrees in zip(self._shared, self._shared_facts(rows).T, strict=True):
            runner_up, top = np.sort(degrees)[-2:]
            column = rows[:, self._compiler.columns[key.name]]
            column[:] = np.where(degrees == top, runner_up, top)
            for tooth, degree in zip(teeth, column.tolist(), strict=True):
                tooth.values[key.name] = degree
        if not self._ranks:
            return None
        ranks = self._explains(rows)[:, 0]
        return np.flatnonzero(ranks == max(ranks.max(), 1)).tolist()

    @functools.cached_property
    def _shared_facts(self) -> Program:
        return self._compiler.program([self._compiler.number(key.on_another_tooth) for key in self._shared])

    @functools.cached_property
    def _explains(self) -> Program:
        return self._compiler.program([self._compiler.number(EXPLAINS)])

    def _inputs(self, chart: ToothChart, general: Values, films: FilmEvidence) -> Inputs:
        values = {**general, **chart.values, **tooth_context(chart.tooth)}
        for key in self._differences:
            first, second = map(values.get, key.difference)
            if isinstance(first, float) and isinstance(second, float):
                values[key.name] = first - second
        if not films.films:
            return Inputs(chart, values)
        evidence = films.by_tooth.get(chart.fdi, ())
        shown_on = [*(films.films[item.image] for item in evidence[:1]), *films.films]
        if modality := next((film.modality for film in shown_on if film.modality != "unknown"), None):
            values["image"] = modality
        seen = self.film_inputs.read(evidence, anywhere=False)
        return Inputs(chart, values | seen.values, seen.notes)

    def _on_films_only(self, visit: Visit, general: Values, films: FilmEvidence) -> list[Inputs]:
        history = {name: value for name, value in general.items() if name not in self._complaint}
        charted = {chart.fdi for chart in visit.teeth}
        charted |= {item.tooth for item in films.by_tooth.get(None, ())}
        marked = [n for n, items in films.by_tooth.items() if n and any(map(self.film_inputs.is_read, items))]
        return [self._inputs(ToothChart(BY_FDI[n]), history, films) for n in sorted(marked) if n not in charted]


def tooth_context(tooth: Tooth | None) -> dict[str, str | float]:
    """What a tooth's number tells the rules."""
    if not tooth:
        return {}
    return {
        "dentition": tooth.dentition,
        "jaw": tooth.jaw,
        "tooth_type": tooth.type,
        "tooth_position": float(tooth.fdi[1]),
    }
