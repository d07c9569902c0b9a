"""A diagnosis as the chairside page shows it, in the same words and with the same letters as the documents."""

from typing import Any

from dss.diagnosis import Diagnosis
from dss.host import DENTIST
from dss.messages import HEADINGS, in_words
from dss.model.evidence import Evidence
from dss.model.report import Mark, ToothReport
from dss.reports import overlay, record, wording
from dss.reports.letters import POSSIBLE, PROBABLE, lesions_on, letters_of
from dss.reports.note import note


def screen(diagnosis: Diagnosis) -> dict[str, Any]:
    report, of_a_tooth = diagnosis.report, wording.has_lead_tooth(diagnosis)
    return {
        "date": report.date,
        "rules_notice": report.rules_notice,
        "urgency": report.urgency,
        "urgency_label": wording.urgency(diagnosis),
        "heading": wording.heading(diagnosis),
        "culprit": report.culprit,
        "suspects": report.suspects,
        "alerts": record.alerts(diagnosis).lines,
        "lead": _tooth(diagnosis, report),
        "teeth": [_tooth(diagnosis, tooth) for tooth in report.teeth],
        "antibiotics": wording.antibiotics(diagnosis) if of_a_tooth or report.antibiotics is not None else None,
        "reasons": wording.shown_reasons(diagnosis),
        "hinges": wording.hinges(diagnosis),
        "would_change": [change.text for change in report.would_change if of_a_tooth],
        "film_advice": wording.film_advice(diagnosis),
        "film_limits": wording.film_limits(diagnosis),
        "films": [_film(diagnosis, index) for index in range(len(diagnosis.analyses))],
        "suggested": {"diagnosis": record.suggested_diagnoses(diagnosis), "plan": record.suggested_plan(diagnosis)},
        "note": note(diagnosis),
        "notice": report.notice,
    }


def _tooth(diagnosis: Diagnosis, tooth: ToothReport) -> dict[str, Any]:
    """`verdicts` are the named conditions, and then those of the pulp and the apex that are worth a line."""
    verdicts = [{"id": each.id, "title": HEADINGS["diagnosis"], "label": each.text} for each in tooth.conditions]
    brief = [each.text for each in tooth.conditions]
    for name in wording.shown_diagnoses(diagnosis, tooth):
        label, aside = wording.verdict(diagnosis, name, tooth)
        grade = in_words(tooth.severity) if name == "pulpal" and tooth.severity else ""
        aside = " · ".join(filter(None, (grade, aside)))
        verdicts.append({"id": name, "title": HEADINGS[name], "label": label, "aside": aside})
        brief.append(label if getattr(tooth, name).certainty else f"{diagnosis.base.output(name).label} {label}")
    keys = diagnosis.base.vocabulary.keys
    is_diagnosed = bool(tooth.conditions or tooth.pulpal.certainty or tooth.apical.certainty)
    return {
        "tooth": tooth.tooth,
        "verdicts": verdicts,
        "brief": "; ".join(brief) if is_diagnosed or not brief else tooth.pulpal.label,
        "is_diagnosed": is_diagnosed,
        "pulpal": tooth.pulpal.diagnosis,
        "apical": tooth.apical.diagnosis,
        "next_tests": tooth.next_tests,
        "next_test_labels": [keys[name].asked_as or keys[name].label for name in tooth.next_tests],
        "recommendations": tooth.recommendations,
    }


def _film(diagnosis: Diagnosis, index: int) -> dict[str, Any]:
    analysis, evidence = diagnosis.analyses[index], diagnosis.films
    film, lesions = evidence.films[index], lesions_on(evidence, index)
    letters = letters_of(analysis, evidence, index)
    lesions = [*letters, *(item for item in lesions if item not in letters)]
    groups = {item: group for group in evidence.lesions for item in group}
    added = [mark.id for mark in analysis.marks if mark.plugin == DENTIST]

    def mark(item: Evidence) -> dict[str, Any]:
        """To remove a lesion, the page dismisses all of `found` and takes back all of `added`."""
        here, plain = [each for each in groups[item] if each.image == index], Mark.of(item, False)
        return _shape(item) | {
            "letter": letters.get(item),
            "colour": overlay.colour_of(item),
            "kind": plain.kind,
            "text": wording.finding(plain),
            "doubtful": plain.probability < PROBABLE,
            "negative": plain.probability < POSSIBLE,
            "slices": plain.details.get("slices"),
            "found": [{"kind": e.finding.kind, "at": _shape(e)["box"]} for e in here if e.source != DENTIST],
            "added": [added.index(each.mark) for each in here if each.source == DENTIST],
        }

    teeth = overlay.teeth_on(analysis, evidence, index)
    return {
        "counts_for": [
            chart.fdi
            for chart in diagnosis.visit.teeth
            if chart.fdi and any(item.image == index for item in evidence.by_tooth.get(chart.fdi, ()))
        ],
        "conflict": film.conflict,
        "notes": analysis.notes,
        "sides": overlay.slice_sides(analysis.scan) if analysis.scan.grid else overlay.film_sides(film),
        "not_read": list(dict.fromkeys(film.abstentions.values())),
        "teeth": [_shape(item) | {"taken": item.finding in film.taken} for item in teeth],
        "marks": list(map(mark, lesions)),
    }


def _shape(item: Evidence) -> dict[str, Any]:
    mark = Mark.of(item, False)
    return {"tooth": mark.tooth, "box": mark.box, "outline": mark.outline}
