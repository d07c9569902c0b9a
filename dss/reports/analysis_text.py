"""What the plugins saw in one image, for a terminal. Unlike a clinical report, it gives plugins and probabilities."""

import collections

from dss import messages
from dss.host import Analysis, gather_evidence
from dss.model.evidence import Evidence, Film
from dss.model.report import Mark
from dss.model.tooth import BY_FDI
from dss.reports import wording
from dss.reports.letters import TREATMENTS
from dss.reports.text import printable, section


def analysis_text(name: str, analysis: Analysis) -> str:
    gathered = gather_evidence([analysis], [analysis.scan.tooth])
    (film,) = gathered.films
    lines = _heading(analysis, film)
    on_tooth = set(gathered.by_tooth.get(analysis.scan.tooth, ()))
    lesions = [group[0] for group in gathered.lesions if group[0].finding.kind != "restoration"]
    for item in sorted(lesions, key=lambda item: (item not in on_tooth, item.finding.kind in TREATMENTS)):
        lines.append(f"- {messages.ELSEWHERE if film.taken and item not in on_tooth else ''}{_finding(item)}")
    if film.taken and not any(item in on_tooth and item.finding.kind not in TREATMENTS for item in lesions):
        lines.append(f"- {messages.NOTHING_MARKED.format(tooth=messages.THIS_TOOTH)}")
    lines += [f"- {_finding(item)}" for item in gathered.evidence if item.finding.kind == "tooth" and item.finding.note]
    by_reason = collections.defaultdict(list)
    for plugin, reason in film.abstentions.items():
        by_reason[reason].append(plugin)
    for reason, plugins in by_reason.items():
        lines.append(f"- {messages.NO_ANSWER.format(plugins=', '.join(plugins), reason=reason)}")
    return "\n".join([printable(name), *section("", lines, 2), ""])


def _heading(analysis: Analysis, film: Film) -> list[str]:
    count = len(analysis.teeth)
    teeth = f", {count} {'teeth' if count > 1 else 'tooth'}" if count else ""
    return [
        f"{'! ' if film.conflict else ''}{film.modality}{teeth}; {wording.tooth_taken(film)}",
        *wording.side_taken(film),
    ]


def _finding(item: Evidence) -> str:
    mark = Mark.of(item, False)
    x0, y0, x1, y1 = mark.box
    place = f"at {(x0 + x1) // 2},{(y0 + y1) // 2}"
    place = f"{mark.tooth} ({BY_FDI[mark.tooth].name}) {place}" if mark.tooth else place
    source = ", ".join(
        (mark.plugin, f"probability {mark.probability:.2f}", *(f"measured by {m}" for m in mark.measured_by))
    )
    return f"{place}: {wording.finding(mark)} [{source}]"
