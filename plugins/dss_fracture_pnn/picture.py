"""Sections through a root, with a pointer at the crack in each. The crack itself is left uncovered."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from dss_fracture_pnn.lines import Lines, Vector
from dss_fracture_pnn.model import THRESHOLD, Verdict
from dss_fracture_pnn.roots import RootSections

PANELS = 4
ZOOM = 2
COLOUR = (255, 80, 60)


def draw_sections(root: RootSections, lines: Lines, verdict: Verdict) -> NDArray[np.uint8]:
    marked = verdict.lines if verdict.probability >= THRESHOLD else verdict.lines[:0]
    sections = np.unique(lines.sections[marked] if len(marked) else lines.sections)
    panels = []
    for part in np.array_split(sections, min(PANELS, len(sections))):
        section = part[len(part) // 2]
        panel = Image.fromarray((root.pixels[section] * 180 + 15).clip(0, 255).astype(np.uint8)).convert("RGB")
        panel = panel.resize((panel.width * ZOOM, panel.height * ZOOM), Image.Resampling.BICUBIC)
        draw = ImageDraw.Draw(panel)
        for line in marked[lines.sections[marked] == section][:1]:
            _arrow(draw, (lines.starts[line][::-1] + 0.5) * ZOOM, lines.directions[line][::-1] * ZOOM)
        height = (section - lines.sections.min()) * np.linalg.norm(root.frame.steps[:, 0])
        title = f"{height:.0f} mm from the root's end"
        draw.text((6, 4), title, "white", ImageFont.load_default(13), stroke_width=2, stroke_fill="black")
        panels.append(np.asarray(panel))
    return np.hstack(panels)


def _arrow(draw: ImageDraw.ImageDraw, target: Vector, step: Vector) -> None:
    side = step[::-1] * (2.5, -2.5)
    draw.line([tuple(target - 14 * step), tuple(target - 6 * step)], COLOUR, 3)
    draw.polygon([tuple(target - 2 * step), tuple(target - 7 * step + side), tuple(target - 7 * step - side)], COLOUR)
