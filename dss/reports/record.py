"""The parts of a visit that the note and the referral both give."""

import collections
from typing import NamedTuple

from dss import messages
from dss.diagnosis import Diagnosis
from dss.diagnosis.advice import DIFFICULTY_ADVICE, PROVISO
from dss.diagnosis.film_report import FILM_CONFLICT
from dss.diagnosis.notes import read_notes
from dss.knowledge.blocks import DIAGNOSES
from dss.messages import HEADINGS, capitalised, in_words, listed
from dss.model.report import ToothReport
from dss.model.visit import Values
from dss.reports import wording
from dss.reports.letters import TREATMENTS


class Part(NamedTuple):
    title: str
    lines: list[str]


def history(diagnosis: Diagnosis) -> list[Part]:
    """The complaint, the patient's state and the medical history, and apart from them all that is absent."""
    vocabulary, general = diagnosis.base.vocabulary, diagnosis.visit.general
    keys, groups = vocabulary.keys, collections.defaultdict[str, dict](dict)
    noted = [name for name in read_notes(diagnosis.visit, vocabulary).values if name in keys]
    absent = [name for name in _absent(diagnosis, general) if name not in noted]
    for name in general.keys() - {*absent, *noted}:
        key = keys[name]
        group = "complaint" if key.belongs_to != "patient" else "history" if key.standing else "general"
        groups[group][name] = general[name]
    words = {name: wording.in_chart_words(diagnosis, groups[name]) for name in ("complaint", "general", "history")}
    words["history"] += [messages.FROM_THE_NOTES.format(label=keys[name].label) for name in noted]
    if not words["history"]:
        words["history"] = [messages.NONE_REPORTED if any(keys[n].standing for n in absent) else messages.NOT_RECORDED]
    words["absent"] = [", ".join(keys[name].label for name in absent)] if absent else []
    return [Part(HEADINGS[name], [_sentence(texts)]) for name, texts in words.items() if texts]


def _absent(diagnosis: Diagnosis, values: Values) -> list[str]:
    keys = diagnosis.base.vocabulary.keys
    return [name for name, key in keys.items() if key.role == "sign" and values.get(name) == "no"]


def _findings(diagnosis: Diagnosis, values: Values) -> list[str]:
    """What is present, and then all that is absent in one phrase."""
    keys, absent = diagnosis.base.vocabulary.keys, _absent(diagnosis, values)
    words = wording.in_chart_words(diagnosis, {name: value for name, value in values.items() if name not in absent})
    return words + ([messages.ABSENT.format(label=listed([keys[n].label for n in absent], "or"))] if absent else [])


def tests(diagnosis: Diagnosis) -> Part:
    lines = [
        _of_tooth(diagnosis, chart.fdi, _sentence([*_findings(diagnosis, chart.values), chart.notes]))
        for chart in diagnosis.visit.teeth
        if chart.values or chart.notes
    ]
    return Part(HEADINGS["tests"], lines)


def films(diagnosis: Diagnosis, for_referral: bool = False) -> Part:
    """What the films show, tooth by tooth. File names are left out, since they can hold a patient's name.

    A referral leaves the teeth that were not examined to the key of its picture.
    """
    report = diagnosis.report
    if not report.images:
        return Part(HEADINGS["films"], [])
    found = collections.defaultdict[str, collections.Counter[str]](collections.Counter)
    for mark, charted in sorted(wording.chart_marks(diagnosis), key=lambda pair: not pair[1]):
        if charted or not (mark.kind in TREATMENTS or (for_referral and report.teeth)):
            unnumbered = messages.THIS_TOOTH if charted else messages.NOT_ON_A_NUMBERED_TOOTH
            found[wording.numbered(diagnosis, mark.tooth) if mark.tooth else unnumbered][wording.finding(mark)] += 1
    kinds = collections.Counter(modality(image.modality) for image in report.images)
    lines = [messages.FILMS_READ.format(films=listed([f"{n} {kind}{'s' * (n > 1)}" for kind, n in kinds.items()]))]
    for tooth, counts in found.items():
        texts = (messages.TIMES.format(finding=text, count=n) if n > 1 else text for text, n in counts.items())
        lines.append(capitalised(f"{tooth}: {'; '.join(texts)}."))
    lines += [_sentence(limits)] if (limits := wording.film_limits(diagnosis)) else []
    lines += [messages.DISMISSED] if any(image.review.dismissed for image in diagnosis.visit.images) else []
    return Part(HEADINGS["films"], lines)


def modality(name: str) -> str:
    return messages.MODALITIES.get(name, name)


def alerts(diagnosis: Diagnosis) -> Part:
    """A film is called by its number here, not by its file's name."""
    lines = [wording.alert(diagnosis, alert) for alert in diagnosis.report.alerts if alert.id != FILM_CONFLICT]
    for number, film in enumerate(diagnosis.films.films, 1):
        name = messages.FILM_NUMBER.format(number=number)
        lines += [messages.FILM_CONFLICT.format(name=name, reason=film.conflict)] if film.conflict else []
    return Part(HEADINGS["alerts"], lines)


def is_untested(diagnosis: Diagnosis, tooth: ToothReport) -> bool:
    """Whether a tooth is on the chart with nothing recorded of it, and so has no diagnosis."""
    blank = any(chart.fdi == tooth.tooth and not chart.values for chart in diagnosis.visit.teeth)
    return blank and not (tooth.conditions or tooth.pulpal.certainty or tooth.apical.certainty)


def diagnoses(diagnosis: Diagnosis) -> Part:
    own = diagnosis.visit.dentist_diagnosis
    title = messages.WHOSE[bool(own)].format(part=HEADINGS["diagnosis"])
    return Part(title, own.splitlines() or suggested_diagnoses(diagnosis))


def plan(diagnosis: Diagnosis, for_referral: bool = False) -> Part:
    visit = diagnosis.visit
    if visit.dentist_diagnosis and not visit.dentist_plan:
        return Part(HEADINGS["plan"], [messages.NO_PLAN])
    title = messages.WHOSE[bool(visit.dentist_plan)].format(part=HEADINGS["plan"])
    return Part(title, visit.dentist_plan.splitlines() or suggested_plan(diagnosis, for_referral))


def suggested_diagnoses(diagnosis: Diagnosis) -> list[str]:
    report = diagnosis.report
    lines = [_sentence([wording.heading(diagnosis)])] if report.suspects else []
    if wording.has_lead_tooth(diagnosis):
        lines.append(capitalised(": ".join(filter(None, (wording.heading(diagnosis), _verdicts(diagnosis, report))))))
    elif report.conditions:
        lines.append(capitalised(_verdicts(diagnosis, report)))
    untested = []
    for tooth in wording.other_teeth(diagnosis):
        if is_untested(diagnosis, tooth):
            untested.append(wording.numbered(diagnosis, tooth.tooth or ""))
        else:
            lines.append(_of_tooth(diagnosis, tooth.tooth, _verdicts(diagnosis, tooth)))
    return lines + ([messages.NOT_TESTED.format(teeth=listed(untested))] if untested else [])


def suggested_plan(diagnosis: Diagnosis, for_referral: bool = False) -> list[str]:
    """The lead tooth's advice, then that of the other teeth, with teeth that get the same advice together.

    A referral is about the teeth that were examined, and gives the difficulty under a heading of its own.
    """
    report, others = diagnosis.report, collections.defaultdict[str, list[str]](list)
    lines = _advice(diagnosis, report, with_difficulty=not for_referral)
    for tooth in wording.other_teeth(diagnosis):
        if (text := " ".join(_advice(diagnosis, tooth))) and not (for_referral and is_untested(diagnosis, tooth)):
            others[text].append(wording.numbered(diagnosis, tooth.tooth or ""))
    lines += [f"{listed(teeth)}: {text}" for text, teeth in others.items()]
    return lines if for_referral and report.teeth else lines + wording.film_advice(diagnosis)


def _advice(diagnosis: Diagnosis, tooth: ToothReport, with_difficulty: bool = True) -> list[str]:
    """Tests are asked for only where they could settle a diagnosis that is not confirmed."""
    settled = all(getattr(tooth, name).certainty == "confirmed" for name in DIAGNOSES)
    asked = [] if settled else wording.next_tests(diagnosis, tooth)
    left_out = [PROVISO] if with_difficulty else [PROVISO, DIFFICULTY_ADVICE]
    lines = [advice.text for advice in tooth.recommendations if advice.id not in left_out]
    return lines + ([f"{HEADINGS['next_tests']}: {', '.join(asked)}."] if asked else [])


def _verdicts(diagnosis: Diagnosis, tooth: ToothReport) -> str:
    parts = [condition.text for condition in tooth.conditions]
    for name in wording.shown_diagnoses(diagnosis, tooth):
        label, aside = wording.verdict(diagnosis, name, tooth)
        if not getattr(tooth, name).certainty:
            label = f"{diagnosis.base.output(name).label} {label}"
        grade = in_words(tooth.severity) if name == "pulpal" and tooth.severity else ""
        parts.append(f"{label} ({beside})" if (beside := ", ".join(filter(None, (grade, aside)))) else label)
    return f"{'; '.join(parts)}."


def _of_tooth(diagnosis: Diagnosis, fdi: str | None, text: str) -> str:
    return f"{wording.numbered(diagnosis, fdi)}: {text}" if fdi else text


def _sentence(parts: list[str]) -> str:
    return capitalised("; ".join(filter(None, parts))).removesuffix(".") + "."
