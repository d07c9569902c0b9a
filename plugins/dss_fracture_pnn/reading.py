"""A model's verdict on a scan, as a finding in the file's own pixels."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from dss import Finding, Reading, Scan
from dss_fracture_pnn.lines import Lines
from dss_fracture_pnn.model import Model, Verdict
from dss_fracture_pnn.picture import draw_sections
from dss_fracture_pnn.recipes import Recipe, describe, locate
from dss_fracture_pnn.sections import Vector

MARGIN = 3
"""Pixels between a line and its box."""


def load(path: Path) -> Model:
    return _load(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(4)
def _load(path: Path, _modified: int) -> Model:
    return Model.load(path)


def read(scan: Scan, model: Model) -> Reading:
    root = locate(scan)
    lines = describe(scan, root, model.recipe)
    verdict = model.judge(lines)
    traced = model.recipe == Recipe.LINES
    picture = draw_sections(root, lines, verdict) if root and traced and scan.pixels.ndim == 3 else None
    return Reading([_finding(scan, lines, verdict, model)], picture=picture)


def _finding(scan: Scan, lines: Lines, verdict: Verdict, model: Model) -> Finding:
    last = np.array([1, *scan.pixels.shape][-3:]) - 1
    offset = np.array(scan.grid.offset if scan.grid else (0, 0, 0))
    ends = lines.ends[verdict.lines].clip(0, last) + offset
    z0, y0, x0 = np.maximum(ends.min(axis=(0, 1)) - MARGIN, offset).round().tolist()
    z1, y1, x1 = np.minimum(ends.max(axis=(0, 1)) + MARGIN, offset + last).round().tolist()
    details: dict[str, Any] = {"recipe": model.recipe}
    if scan.pixels.ndim == 3:
        details["slices"] = [int(z0), int(z1)]
    source = "; the model knows only simulated fractures" if model.simulated else ""
    if model.recipe == Recipe.PAPER:
        note = f"the paper's recipe, which does not locate a crack{source}"
        return Finding("root_fracture", verdict.probability, (x0, y0, x1, y1), details=details, note=note)

    if scan.modality == "cbct":
        line = lines.ends[verdict.clearest].clip(0, last) + offset
    else:
        line = np.array([ends[0, 0], ends[-1, 1]])
    details |= {"direction_degrees": _direction(line), "line": line[:, : -scan.pixels.ndim - 1 : -1].round(1).tolist()}
    seen = f"a crack-like line at {details['direction_degrees']}°" if verdict.probability >= 0.5 else "no crack seen"
    outline = [(x, y) for _, y, x in line.round(1).tolist()]
    return Finding(
        "root_fracture", verdict.probability, (x0, y0, x1, y1), outline=outline, details=details, note=seen + source
    )


def _direction(line: Vector) -> int:
    """Degrees anticlockwise from the x axis as a slice is viewed, from 0 to 179."""
    _, down, right = line[1] - line[0]
    return round(np.degrees(np.arctan2(-down, right))) % 180
