"""Reports for a terminal."""

import collections
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from dss.diagnosis import Diagnosis
from dss.reports import wording

WIDTH = 118
MARKS_SHOWN = 4
"""Findings on other teeth that a diagnosis lists, so that it stays on one screen."""


def diagnosis_text(diagnosis: Diagnosis) -> str:
    fields = diagnosis.fields
    urgency = wording.urgency(diagnosis)
    reasons = [f"{reason['text']} ({reason['strength']:.2f})" for reason in fields["reasons"]]
    rows = {
        "Tooth": [fields["tooth_name"]],
        "Urgency": [urgency.upper() if diagnosis.urgency in ("same_day", "emergency") else urgency],
        "Alerts": [f"! {alert['text']}" for alert in fields["alerts"]],
        "Pulp": [_verdict(diagnosis, "pulpal")],
        "Apex": [_verdict(diagnosis, "apical")],
        "Antibiotics": [wording.antibiotics(diagnosis)],
        "Next tests": [", ".join(wording.next_tests(diagnosis))],
        "What to do": [f"- {advice['text']}" for advice in fields["recommendations"]],
        "Why": [f"- {text}" for text in (*wording.hinges(diagnosis), *reasons)],
        "Image": _image(fields, MARKS_SHOWN) if diagnosis.analysis else [],
        "Read as": ["; ".join(f"'{written}' as {read}" for written, read in fields["read_as"].items())],
        "Notes": [fields["notes"]],
    }
    lines = [line for title, entries in rows.items() for line in _section(title, entries)]
    origin = f"dss {fields['provenance']['dss']}, rules {fields['provenance']['rules'][:12]}"
    for plugin in fields["provenance"]["plugins"].values():
        origin += "".join(f", {name} {digest[:8]}" for name, digest in plugin["models"].items())
    return "\n".join([*lines, "", fields["notice"], *textwrap.wrap(origin, WIDTH), ""])


def analysis_text(name: str, fields: Mapping[str, Any]) -> str:
    """`fields` are those of `Analysis.to_dict`."""
    return "\n".join([_printable(name), *_section("", _image(fields, len(fields["findings"])), 2), ""])


def _verdict(diagnosis: Diagnosis, name: str) -> str:
    label, aside = wording.verdict(diagnosis, name)
    return f"{label} ({aside})" if aside else label


def _image(fields: Mapping[str, Any], others_shown: int) -> list[str]:
    counts = collections.Counter(f["plugin"] for f in fields["findings"] if f["kind"] == "tooth")
    teeth = f", {max(counts.values())} {'teeth' if max(counts.values()) > 1 else 'tooth'}" if counts else ""
    marks = wording.notable(fields["findings"])
    used, others = [m for m in marks if m["used"]], [m for m in marks if not m["used"]]
    taken = any(mark["used"] for mark in fields["findings"])
    how = fields["focus"]["how"]
    lines = [f"{fields['modality']}{teeth}; " + (f"took {how}" if taken else how)]
    lines += [f"- {wording.finding(mark)}" for mark in used]
    lines += ["- no lesion is marked on it, which does not rule one out"] if taken and not used else []
    lines += [f"- elsewhere: {wording.finding(mark)}" for mark in others[:others_shown]]
    if len(others) > others_shown:
        lines.append(f"- and {len(others) - others_shown} more elsewhere; 'dss analyze' lists them all")
    by_reason = collections.defaultdict(list)
    for abstention in fields["abstentions"]:
        by_reason[abstention["reason"]].append(abstention["plugin"])
    lines += [f"- no answer from {', '.join(plugins)}: {reason}" for reason, plugins in by_reason.items()]
    return lines + ([f"- not assessed: {', '.join(fields['not_assessed'])}"] if fields.get("not_assessed") else [])


def _section(title: str, entries: Iterable[str | None], indent: int = 13) -> list[str]:
    lines = []
    for entry in filter(None, entries):
        hang = " " * (2 if entry[:2] in ("- ", "! ") else 0)
        lines += textwrap.wrap(_printable(entry), WIDTH - indent, subsequent_indent=hang, break_on_hyphens=False)
    return [f"{'' if n else title:<{indent}}{line}" for n, line in enumerate(lines)]


def _printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
