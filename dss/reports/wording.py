"""The phrases that all forms of a report share."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dss import messages
from dss.diagnosis import Diagnosis
from dss.diagnosis.emergencies import EMERGENCY
from dss.diagnosis.explanation import finding_in_words
from dss.host import DENTIST
from dss.knowledge.blocks import DIAGNOSES
from dss.messages import in_words, listed
from dss.model.evidence import Film
from dss.model.report import Advice, Mark, Reason, ToothReport
from dss.model.tooth import BY_FDI
from dss.model.visit import Values
from dss.reports.letters import TREATMENTS, letters_of
from dss.yaml_reader import name_of

PROBABLY_DEEP = 0.5
MOST_CANDIDATES_SHOWN = 3
_PLAIN = re.compile(r"\w+: (y|n|yes|no|true|false|[\d.]+/10)", re.IGNORECASE)


class ChartLine(NamedTuple):
    """One row of the chart that the films give."""

    text: str
    charted: bool
    is_treatment: bool


def numbered(diagnosis: Diagnosis, fdi: str) -> str:
    """A tooth in the practice's notation."""
    return BY_FDI[fdi].written(diagnosis.notation)


def urgency(diagnosis: Diagnosis) -> str:
    return diagnosis.base.output("urgency").values[diagnosis.urgency]


def heading(diagnosis: Diagnosis) -> str:
    """The tooth that the report is about, or those that it could be."""
    report = diagnosis.report
    if report.suspects:
        return messages.SUSPECTS.format(teeth=listed([numbered(diagnosis, number) for number in report.suspects]))
    if len(report.teeth) < 2 or not report.culprit:
        return report.tooth_name or ""
    diagnosed = report.pulpal.certainty or report.conditions
    return (messages.CULPRIT if diagnosed else messages.LIKELIEST).format(tooth=report.tooth_name)


def has_lead_tooth(diagnosis: Diagnosis) -> bool:
    """Whether the report's own diagnoses are those of a tooth. A recall film alone has none."""
    report = diagnosis.report
    return bool(report.tooth) or len(report.teeth) == 1 or not (report.teeth or report.images)


def other_teeth(diagnosis: Diagnosis) -> list[ToothReport]:
    return [tooth for tooth in diagnosis.report.teeth if tooth.tooth != diagnosis.report.tooth]


def verdict(diagnosis: Diagnosis, name: str, tooth: ToothReport | None = None) -> tuple[str, str]:
    """A diagnosis, and what goes beside it: its code, or what it could still be."""
    result, labels = getattr(tooth or diagnosis.report, name), diagnosis.base.output(name).values
    if result.certainty:
        label = messages.probable(result.label) if result.certainty == "probable" else result.label
        return label, messages.ICD_10_CM.format(code=result.icd10cm) if result.icd10cm else ""
    candidates = [labels[value] for value in result.candidates]
    narrowed = 0 < len(candidates) <= min(MOST_CANDIDATES_SHOWN, len(labels) - 1)
    return result.label, messages.COULD_BE.format(diagnoses=listed(candidates, "or")) if narrowed else ""


def shown_diagnoses(diagnosis: Diagnosis, tooth: ToothReport | None = None) -> list[str]:
    """Those of `DIAGNOSES` that are worth a line. Beside a condition or an emergency, an open one is not."""
    tooth = tooth or diagnosis.report
    if tooth is diagnosis.report and not has_lead_tooth(diagnosis):
        return []
    only_settled = tooth.conditions or diagnosis.urgency == EMERGENCY
    return [name for name in DIAGNOSES if getattr(tooth, name).certainty or not only_settled]


def reasons(diagnosis: Diagnosis) -> list[str]:
    return [*(reason.text for reason in shown_reasons(diagnosis)), *hinges(diagnosis)]


def shown_reasons(diagnosis: Diagnosis) -> list[Reason]:
    """The reasons for the diagnoses that are shown, after that of an urgency which cannot wait."""
    report, owners = diagnosis.report, diagnosis.base.owners
    hidden = {owners[name].name for name in DIAGNOSES if name not in shown_diagnoses(diagnosis)}
    shown = [reason for reason in report.reasons if reason.block not in hidden]
    repeats = report.urgency == "soon" and len(shown) > 1 and report.reasons[0].block == owners["urgency"].name
    return shown[repeats:]


def read_as(diagnosis: Diagnosis) -> dict[str, str]:
    """How the file's own words were read, but for a plain yes, no or score, or a mere change of spacing or case."""
    entries = diagnosis.report.read_as.items()
    return {text: read for text, read in entries if not _PLAIN.fullmatch(text) and name_of(text) != name_of(read)}


def hinges(diagnosis: Diagnosis) -> list[str]:
    """For an undetermined pulp, what the results of the test that it waits for would give."""
    output, results = diagnosis.base.output("pulpal"), defaultdict(list)
    for result in (hinge := diagnosis.report.pulpal.hinges_on):
        results[output.values[result.diagnosis]].append(f"“{in_words(result.value)}”")
    if not hinge or "pulpal" not in shown_diagnoses(diagnosis):
        return []
    gives = (messages.RESULT_GIVES.format(values=listed(v, "or"), diagnosis=d) for d, v in results.items())
    test = diagnosis.base.vocabulary.keys[hinge[0].key].label
    return [messages.WAITS_ON.format(output=output.label, test=test, results="; ".join(gives))]


def alert(diagnosis: Diagnosis, entry: Advice) -> str:
    return f"{numbered(diagnosis, entry.tooth)}: {entry.text}" if entry.tooth else entry.text


def antibiotics(diagnosis: Diagnosis) -> str:
    return messages.ANTIBIOTICS[diagnosis.report.antibiotics]


def next_tests(diagnosis: Diagnosis, tooth: ToothReport | None = None) -> list[str]:
    keys = (diagnosis.base.vocabulary.keys[name] for name in (tooth or diagnosis.report).next_tests)
    return list(dict.fromkeys(key.asked_as or key.label for key in keys))


def recorded(diagnosis: Diagnosis, tooth: ToothReport | None = None) -> list[str]:
    return in_chart_words(diagnosis, (tooth or diagnosis.report).recorded)


def in_chart_words(diagnosis: Diagnosis, values: Values) -> list[str]:
    """Recorded findings, in the order of the vocabulary."""
    keys = diagnosis.base.vocabulary.keys
    values = {name: values[name] for name in keys if name in values}
    scores = {key.score: key.name for key in diagnosis.base.vocabulary.scored}
    words = {name: finding_in_words(keys[name], value) for name, value in values.items() if name not in scores}
    for score in scores.keys() & values.keys():
        words[scores[score]] = f"{words.get(scores[score], keys[score].label)} ({in_words(values[score])}/10)"
    return list(words.values())


def tooth_taken(film: Film) -> str:
    """Which tooth of a film was taken for the charted one, or why none was."""
    return messages.TOOK.format(how=film.how) if film.taken else film.how


def side_taken(film: Film) -> list[str]:
    """Which side of a film was taken as the patient's right, where that matters."""
    return [messages.SIDE[film.side_stated].format(side=film.patient_right)] if film.patient_right else []


def film(diagnosis: Diagnosis, index: int) -> Iterator[str]:
    """How one image was read: which tooth was taken, which way round it was seen, and why it was not read."""
    read = diagnosis.films.films[index]
    yield messages.FILM.format(name=read.name, modality=read.modality, how=tooth_taken(read))
    yield from side_taken(read)
    form = messages.NOT_READ_BY if diagnosis.analyses[index].readings else messages.NOT_READ
    abstentions = (each for each in diagnosis.report.abstentions if each.image == index)
    yield from dict.fromkeys(form.format(plugin=each.plugin, reason=each.reason) for each in abstentions)


def finding(mark: Mark) -> str:
    """What a mark shows, without its place, its plugin or its probability."""
    form = next(text for least, text in messages.LIKELIHOODS if mark.probability >= least)
    details, parts = mark.details, [form.format(kind=in_words(mark.kind).replace("mb2", "MB2"))]
    parts += [messages.PROBABLY_DEEP] if details.get("deep", 0) > PROBABLY_DEEP else []
    if isinstance(size := details.get("size_mm"), int | float):
        parts.append((messages.ABOUT_SIZE if details.get("size_approximate") else messages.SIZE).format(size=size))
    parts += [messages.SHORT_OF_APEX] if details.get("short") is True else []
    parts += [mark.note] if mark.note else []
    parts += [messages.SIMULATED] if mark.simulated else [messages.MARKED_BY_DENTIST] if mark.plugin == DENTIST else []
    return ", ".join(dict.fromkeys(parts))


def chart_marks(diagnosis: Diagnosis) -> list[tuple[Mark, bool]]:
    """The likeliest mark of each lesion or filling, and whether it lies on a charted tooth."""
    report = diagnosis.report
    marks = {mark.id: mark for mark in report.findings}
    charted = {item.id for tooth in report.teeth for item in diagnosis.films.by_tooth.get(tooth.tooth, ())}
    return [(marks[row.findings[0]], row.findings[0] in charted) for row in report.chart]


def film_chart(diagnosis: Diagnosis) -> list[ChartLine]:
    """One line for each lesion or filling: those of the charted teeth first, then disease before earlier dentistry."""
    report, lines = diagnosis.report, []
    letters = {
        item.id: letter
        for index, analysis in enumerate(diagnosis.analyses)
        if not analysis.scan.grid
        for item, letter in letters_of(analysis, diagnosis.films, index).items()
    }
    for mark, charted in chart_marks(diagnosis):
        x0, y0, x1, y1 = mark.box
        place = (messages.LETTERED if mark.id in letters else messages.UNNUMBERED_TOOTH).format(
            letter=letters.get(mark.id), x=(x0 + x1) // 2, y=(y0 + y1) // 2, image=report.images[mark.image].name
        )
        tooth = numbered(diagnosis, mark.tooth) if mark.tooth else messages.THIS_TOOTH if charted else place
        lines.append(ChartLine(f"{tooth}: {finding(mark)}", charted, mark.kind in TREATMENTS))
    return sorted(lines, key=lambda line: (not line.charted, line.is_treatment))


def film_limits(diagnosis: Diagnosis) -> list[str]:
    """What the films do not show."""
    report, lines = diagnosis.report, []
    seen = has_lead_tooth(diagnosis) and report.tooth in diagnosis.films.looked_for
    if seen and not any(mark.used and mark.kind not in ("tooth", *TREATMENTS) for mark in report.findings):
        tooth = numbered(diagnosis, report.tooth) if report.tooth else messages.THIS_TOOTH
        lines.append(messages.NOTHING_MARKED.format(tooth=tooth))
    if report.not_assessed:
        form = messages.NOT_ASSESSED_ON if report.tooth else messages.NOT_ASSESSED
        lines.append(
            form.format(tooth=report.tooth and numbered(diagnosis, report.tooth), parts=", ".join(report.not_assessed))
        )
    return lines


def film_advice(diagnosis: Diagnosis) -> list[str]:
    notation, lines = diagnosis.notation, []
    for advice in diagnosis.report.film_advice:
        teeth = [numbered(diagnosis, advice.teeth[0]), *(BY_FDI[fdi].number(notation) for fdi in advice.teeth[1:])]
        lines.append(f"{', '.join(teeth)}: {advice.text}")
    return lines


def overruling(diagnosis: Diagnosis) -> list[str]:
    """The dentist's own diagnosis and plan, for a report that also gives those of the rules."""
    own = {"diagnosis": diagnosis.visit.dentist_diagnosis, "plan": diagnosis.visit.dentist_plan}
    return [messages.OVERRULED.format(part=part, text=text) for part, text in own.items() if text]


def versions(diagnosis: Diagnosis) -> str:
    """The last line of a report, by which `dss.outputs` knows it for one of ours."""
    provenance = diagnosis.report.provenance
    return f"dss {provenance.dss}, rules {provenance.rules[:12]}"
