"""The referral and the patient's sheet: each one self-contained page of HTML, made to be printed."""

import base64
import collections
from collections.abc import Sequence
from typing import Any, NamedTuple

from dss import messages
from dss.diagnosis import Diagnosis
from dss.messages import capitalised, listed
from dss.model.report import Advice, Mark
from dss.model.tooth import BY_FDI
from dss.reports import record, wording
from dss.reports.letters import is_disease, letters_of
from dss.reports.pages import render_page
from dss.reports.record import Part

MOST_FILMS = {"referral": 2, "patient": 1}
SMALL_TYPE_FROM = {"referral": 2000, "patient": 1300}
"""A document with more characters than this is set smaller, to stay on one page."""
_ALWAYS_GIVEN = ("act_now", "seek_help")


class Figure(NamedTuple):
    """A marked film. Each row of its key has a letter, a colour and the mark."""

    jpeg: str
    caption: str
    key: list[tuple[str, str, Mark]]


def referral(diagnosis: Diagnosis) -> str:
    report = diagnosis.report
    history = [*record.history(diagnosis), Part(messages.HEADINGS["notes"], report.notes.splitlines())]
    findings = [record.tests(diagnosis), record.films(diagnosis, for_referral=True)]
    diagnoses, plan, alerts = record.diagnoses(diagnosis), record.plan(diagnosis, True), record.alerts(diagnosis)
    parts = {"history": history, "findings": findings, "diagnoses": diagnoses, "plan": plan, "alerts": alerts}
    texts = [line for part in (*history, *findings, diagnoses, plan, alerts) for line in part.lines]
    return _render("referral", diagnosis, messages.REFERRAL_TITLE, texts, **parts)


def patient_sheet(diagnosis: Diagnosis) -> str:
    report, visit = diagnosis.report, diagnosis.visit
    teeth = [report, *(t for t in wording.other_teeth(diagnosis) if not record.is_untested(diagnosis, t))]
    everything = [advice for tooth in (report, *report.teeth) for advice in tooth.for_patient]
    always = {topic: _texts(everything, topic) for topic in _ALWAYS_GIVEN}
    if report.urgency == "emergency" and not always["act_now"]:
        always["act_now"] = [messages.SHEET_EMERGENCY]

    def by_tooth(topic: str) -> list[tuple[str, list[str]]]:
        """Teeth of which the same is said stand together."""
        names = collections.defaultdict[tuple[str, ...], list[str]](list)
        for tooth in teeth:
            if texts := _texts(tooth.for_patient, topic):
                names[tuple(texts)] += [BY_FDI[tooth.tooth].name] if tooth.tooth else []
        return [(capitalised(listed(each)), [*texts]) for texts, each in names.items()]

    found, choices = by_tooth("what_is_wrong"), by_tooth("choices")
    meanwhile = _texts(everything, "meanwhile")
    meanwhile += dict.fromkeys(advice.text for advice in everything if advice.id not in messages.SHEET_PARTS)
    if visit.dentist_diagnosis or visit.dentist_plan:
        choices, meanwhile = [], []
    if visit.dentist_diagnosis:
        found = [("", visit.dentist_diagnosis.splitlines())]
    elif not everything:
        found = [("", [messages.SHEET_WITHOUT_WORDING])]
    said = [*(texts for _, texts in (*found, *choices)), meanwhile, [visit.dentist_plan], *always.values()]
    parts = {"found": found, "choices": choices, "meanwhile": meanwhile, **always}
    return _render("patient", diagnosis, messages.SHEET_TITLE, [text for texts in said for text in texts], **parts)


def _texts(advice: Sequence[Advice], topic: str) -> list[str]:
    return list(dict.fromkeys(each.text for each in advice if each.id == topic))


def _figures(diagnosis: Diagnosis, most: int) -> list[Figure]:
    """The films that best show the lead tooth: those with a lesion on it first, and close views before panoramics."""
    report, films = diagnosis.report, diagnosis.films
    if not report.images:
        return []
    from dss.reports import overlay

    marks, own = {mark.id: mark for mark in report.findings}, films.by_tooth.get(report.tooth, ())

    def worth(index: int) -> tuple[bool, ...]:
        here = [item for item in own if item.image == index]
        return any(is_disease(item.finding) for item in here), bool(here), report.images[index].modality != "panoramic"

    figures = []
    usable = [index for index, film in enumerate(films.films) if not film.conflict]
    for index in sorted(usable, key=worth, reverse=True)[:most]:
        analysis, film = diagnosis.analyses[index], films.films[index]
        scan, picture = analysis.scan, overlay.bare_picture(analysis, films, index, diagnosis.notation)
        letters = {} if scan.grid else letters_of(analysis, films, index)
        caption = [record.modality(film.modality), *wording.side_taken(film)]
        if scan.grid:
            number = int(scan.to_file((0, 0, overlay.slice_shown(scan)))[2]) + 1
            left, unknown, _ = overlay.slice_sides(scan)
            caption += [
                messages.SLICE.format(number=number),
                messages.SLICE_SIDE.format(side=left.lower()) if left else unknown.lower(),
            ]
        key = [(letter, overlay.colour_of(item), marks[item.id]) for item, letter in letters.items()]
        figures.append(Figure(base64.b64encode(picture).decode(), f"{capitalised('; '.join(caption))}.", key))
    return figures


def _render(name: str, diagnosis: Diagnosis, title: str, texts: Sequence[str], **parts: Any) -> str:
    kind = f"{name} small-type" if sum(map(len, texts)) > SMALL_TYPE_FROM[name] else name
    figures = _figures(diagnosis, MOST_FILMS[name])
    return render_page(name, diagnosis, title=title, kind=kind, figures=figures, **parts) + "\n"
