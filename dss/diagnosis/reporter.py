"""Puts the report of a visit together."""

import datetime
import functools
import itertools
import math
from collections.abc import Sequence

import msgspec
import numpy as np

from dss import messages
from dss.diagnosis.advice import Formulary, Speech
from dss.diagnosis.culprit import Examination, Examiner
from dss.diagnosis.evaluator import EXPLAINS, Evaluator
from dss.diagnosis.film_report import film_advice, film_alerts, film_fields
from dss.diagnosis.judgement import Judgement, judge
from dss.diagnosis.tooth_report import Fields, ToothReporter
from dss.diagnosis.trace import ScoreCurves
from dss.knowledge import UNDETERMINED, KnowledgeBase
from dss.knowledge.blocks import DIAGNOSES
from dss.model.evidence import FilmEvidence
from dss.model.report import Advice, Provenance, Reason, Report, ToothReport
from dss.model.visit import Visit
from dss.version import __version__

NO_FILMS = FilmEvidence()
SPEECHES_KEPT = 2048

Said = tuple[int, ...]


class Reporter:
    """Holds what the reports on one knowledge base share. Threads may share it."""

    def __init__(self, base: KnowledgeBase) -> None:
        self.base, self.evaluator = base, Evaluator(base)
        self.examiner, self.teeth = Examiner(self.evaluator), ToothReporter(self.evaluator)
        self._speech = functools.lru_cache(SPEECHES_KEPT)(self._new_speech)
        self._urgencies = {name: rank for rank, name in enumerate(self.evaluator.values["urgency"])}

    def reports(self, visits: Sequence[tuple[Visit, FilmEvidence]], explain: bool = True) -> list[Report]:
        """Without `explain`, reports come many times faster, and lack reasons, next tests and assumptions."""
        if not visits:
            return []
        examinations = [self.examiner.examine(visit, films) for visit, films in visits]
        groups, today = [examination.everyone for examination in examinations], datetime.date.today()
        judged = judge(self.evaluator, [tooth for group in groups for tooth in group])
        return [
            self._report(
                visit, films, examination, list(itertools.islice(judged, len(group))), visit.date or today, explain
            )
            for (visit, films), examination, group in zip(visits, examinations, groups, strict=True)
        ]

    def score_curves(self, visit: Visit, films: FilmEvidence) -> list[ScoreCurves]:
        """How the scores of the culprit or the only tooth came about."""
        examination, tracer = self.examiner.examine(visit, films), self.teeth.tracer
        rows = self.evaluator.compiler.rows([examination.lead.values])
        return list(tracer.curves(tracer.program(rows)[0])) if examination.has_lead_tooth else []

    def _report(
        self,
        visit: Visit,
        films: FilmEvidence,
        examination: Examination,
        judged: list[Judgement],
        date: datetime.date,
        explain: bool,
    ) -> Report:
        """`judged` follows `examination.everyone`: the teeth, the patient if no tooth leads, then those on films."""
        count = len(examination.teeth)
        charted = judged[: count + (not examination.has_lead_tooth)]
        lead = next(n for n, each in enumerate(charted) if each.inputs is examination.lead)
        anyone = charted[0].said if count == 1 else tuple(sorted({n for each in charted for n in each.said}))
        if lead == count:
            charted[lead] = _without_a_tooth(charted[lead])
        counted_from = None if visit.date_is_unclear else date
        speeches = [self._speech(said, anyone, counted_from) for said in self._shares(charted, lead, anyone)]
        urgent = max((lead, *range(count)), key=lambda n: self._urgencies[charted[n].answers["urgency"]])
        if explain:
            fields, reasons = self._explained(charted, speeches, lead, count, urgent)
        else:
            fields, reasons = list(map(self.teeth.brief, charted, speeches)), []
        blank = count == 1 and not (visit.teeth[0].tooth or visit.teeth[0].values or self._has_complaint(visit))
        for each, tooth in zip(charted, fields, strict=True) if films.films or count > 1 else ():
            tooth["alerts"] = self._with_tooth(tooth["alerts"], each) if count > 1 else tooth["alerts"]
            tooth["not_assessed"] = self._not_assessed(films, each, blank or (count > 1 and not tooth["tooth"]))
        top, answers = fields[lead], charted[lead].answers
        others = [alert for tooth in fields if tooth is not top for alert in tooth["alerts"]]
        on_films_only = [(each.inputs, each.said) for each in judged[len(charted) :]]
        shared: Fields = {
            "alerts": [*top["alerts"], *others, *film_alerts(films)],
            "reasons": [*reasons, *top["reasons"]],
            "recorded": {**visit.general, **top["recorded"]},
            "notes": visit.notes,
        }
        return Report(
            **top | shared,
            reference=visit.reference,
            date=date.isoformat(),
            urgency=charted[urgent].answers["urgency"],
            culprit=top["tooth"]
            if EXPLAINS in answers and answers[EXPLAINS] != self.evaluator.values[EXPLAINS][0]
            else None,
            suspects=examination.suspects,
            antibiotics=any(each.answers["antibiotics"] == "yes" for each in charted)
            or {"no": False}.get(answers["antibiotics"]),
            drugs=speeches[lead].formulary.drugs(),
            teeth=[] if blank else [ToothReport(**tooth) for tooth in fields[:count]],
            film_advice=film_advice(
                self.evaluator, on_films_only, lambda said: self._speech(said, anyone, counted_from)
            ),
            **film_fields(films, [tooth.fdi for tooth in visit.teeth], self.examiner.film_inputs),
            read_as=dict(visit.read_as),
            provenance=Provenance(
                __version__, self.base.digest, {k: v for f in films.films for k, v in f.provenance.items()}
            ),
            notice=messages.NOTICE,
            dentist_diagnosis=visit.dentist_diagnosis or None,
            dentist_plan=visit.dentist_plan or None,
        )

    def _explained(
        self, charted: Sequence[Judgement], speeches: Sequence[Speech], lead: int, count: int, urgent: int
    ) -> tuple[list[Fields], Sequence[Reason]]:
        """The fields of each tooth and of the patient, and the reasons for the urgency."""
        y = self.teeth.tracer.program(np.array([each.row for each in charted]))
        fields = [self.teeth.explained(charted[n], speeches[n], y[n], in_full=n == lead) for n in range(count)]
        if lead == count:
            asked = self.teeth.next_tests(charted[lead], speeches[lead], None)
            fields.append(self.teeth.brief(charted[lead], speeches[lead]) | {"next_tests": asked})
        return fields, self.teeth.urgency_reasons(charted[urgent], y[urgent])

    def _shares(self, charted: Sequence[Judgement], lead: int, anyone: Said) -> list[Said]:
        """What is said under each tooth. What any tooth says of the patient goes with the lead alone."""
        if len(charted) == 1:
            return [anyone]
        about_patient = self.evaluator.about_patient
        shares = [tuple(n for n in each.said if each.inputs.chart.tooth and not about_patient[n]) for each in charted]
        shares[lead] = tuple(n for n in anyone if about_patient[n] or n in shares[lead])
        return shares

    def _new_speech(self, said: Said, anyone: Said, date: datetime.date | None) -> Speech:
        """`anyone` is all that is said at the visit, since a caution at one tooth rules a drug out for all."""
        rules, everything = ([self.evaluator.sayings[n][1] for n in each] for each in (said, anyone))
        levels = next((block.levels for block in self.base.values() if block.levels), ())
        return Speech(rules, Formulary(everything), date, levels)

    def _has_complaint(self, visit: Visit) -> bool:
        return any(self.base.vocabulary.inputs[name].belongs_to != "patient" for name in visit.general)

    def _with_tooth(self, alerts: Sequence[Advice], judged: Judgement) -> list[Advice]:
        """The alerts of one of several teeth, each with its number unless it is about the patient."""
        own = {self.evaluator.sayings[n][1].topic for n in judged.said if not self.evaluator.about_patient[n]}
        return [
            msgspec.structs.replace(each, tooth=judged.inputs.chart.fdi) if each.id in own else each for each in alerts
        ]

    def _not_assessed(self, films: FilmEvidence, judged: Judgement, at_any_tooth: bool) -> list[str] | None:
        numbers = [None, *films.looked_for] if at_any_tooth else [judged.inputs.chart.fdi]
        first, *others = (self.examiner.film_inputs.not_assessed(films, number) for number in numbers)
        return [part for part in first if all(part in each for each in others)] if films.films else None


def _without_a_tooth(patient: Judgement) -> Judgement:
    """The patient of a visit in which no one tooth stands out has no diagnosis, whatever the history suggests."""
    answers = {name: patient.answers[name] for name in ("urgency", "antibiotics")} | dict.fromkeys(
        DIAGNOSES, UNDETERMINED
    )
    return patient._replace(answers=answers, candidates=[0] * len(DIAGNOSES), low=[math.nan] * len(patient.low))
