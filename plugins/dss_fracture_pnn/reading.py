"""A model's verdict on a scan, as a finding in the file's own pixels."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from dss import Abstain, Finding, Reading, Scan
from dss_fracture_pnn.film_network import lines_by_tooth
from dss_fracture_pnn.lines import Lines, Vector
from dss_fracture_pnn.model import THRESHOLD, Model, Verdict
from dss_fracture_pnn.picture import draw_sections
from dss_fracture_pnn.recipes import Recipe, describe, locate

MARGIN = 3
"""Pixels between a line and its box."""
_POSSIBLE = 0.3
"""From this probability dss words a finding as possible, which its note must not contradict."""


def read(scan: Scan, teeth: Sequence[Finding], model: Model) -> Reading:
    if scan.modality == "periapical" and model.recipe == Recipe.NETWORK:
        return Reading(_each_tooth(scan, teeth, model))
    root = locate(scan, teeth)
    lines = describe(scan, root, model.recipe)
    verdict = model.judge(lines)
    traced = model.recipe != Recipe.PAPER
    picture = draw_sections(root, lines, verdict) if root and traced and scan.pixels.ndim == 3 else None
    return Reading([_finding(scan, root.tooth if root else None, lines, verdict, model)], picture=picture)


def _each_tooth(scan: Scan, teeth: Sequence[Finding], model: Model) -> list[Finding]:
    findings = []
    for tooth, lines in lines_by_tooth(scan, teeth).items():
        with suppress(Abstain):
            findings.append(_finding(scan, tooth, lines, model.judge(lines), model))
    if not findings:
        raise Abstain("these teeth are unlike all that the model has seen")
    return findings


def _finding(scan: Scan, tooth: Finding | None, lines: Lines, verdict: Verdict, model: Model) -> Finding:
    last = np.array([1, *scan.pixels.shape][-3:]) - 1
    ends = lines.ends[verdict.lines].clip(0, last)
    corners = np.clip([ends.min(axis=(0, 1)) - MARGIN, ends.max(axis=(0, 1)) + MARGIN], 0, last)
    (x0, y0, z0), (x1, y1, z1) = scan.to_file(corners[:, ::-1]).round().tolist()
    details: dict[str, Any] = {"recipe": model.recipe}
    if scan.pixels.ndim == 3:
        details["slices"] = [int(z0), int(z1)]
    outline, note = [], "the paper's recipe, which does not locate a crack"
    if model.recipe != Recipe.PAPER:
        if scan.modality == "cbct":
            # With no crack seen, any line in the tooth can stand for the answer.
            others = range(len(lines.ends) if verdict.probability < THRESHOLD else 0)
            line = _part_in(tooth, lines.ends[[verdict.clearest, *verdict.lines, *others]].clip(0, last))
        else:
            line = np.array([ends[0, 0], ends[-1, 1]])
        points = scan.to_file(line[:, ::-1])[:, : scan.pixels.ndim].round(1).tolist()
        details |= {"direction_degrees": _direction(line), "line": points}
        outline = [(x, y) for x, y, *_ in points]
        unseen = "no crack seen" + " for certain" * (verdict.probability >= _POSSIBLE)
        note = f"a crack-like line at {_direction(line)}°" if verdict.probability >= THRESHOLD else unseen
    note += "; the model knows only simulated fractures" * model.simulated
    box = (x0, y0, x1, y1)
    return Finding("root_fracture", verdict.probability, box, within=tooth, outline=outline, details=details, note=note)


def _part_in(tooth: Finding | None, lines: Vector) -> Vector:
    """The ends of the part that lies in the tooth, of the first line that has such a part."""
    if tooth is None or tooth.mask is None:
        return lines[0]
    for start, end in lines:
        points = np.linspace(start, end, 30).round(1)
        if len(inside := points[tooth.mask[tuple(np.rint(points).astype(int).T)]]) > 1:
            return inside[[0, -1]]
    raise Abstain("the root's outline is not clear")


def _direction(line: Vector) -> int:
    """Degrees anticlockwise from the x axis as a slice is viewed, from 0 to 179."""
    _, down, right = line[1] - line[0]
    return round(np.degrees(np.arctan2(-down, right))) % 180
