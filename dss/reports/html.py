"""The full report: one self-contained, printable page."""

import base64
from typing import Any

import numpy as np

from dss.diagnosis import Diagnosis
from dss.diagnosis.trace import ScoreCurves
from dss.fuzzy import curves
from dss.fuzzy.centroid import merged
from dss.fuzzy.kernel import Array
from dss.messages import in_words
from dss.reports.pages import render_page

PLOT_POINTS = 101
PLOT_WIDTH, PLOT_HEIGHT = 300, 100


def diagnosis_html(diagnosis: Diagnosis) -> str:
    return render_page(
        "report",
        diagnosis,
        pictures=[_picture(diagnosis, n) for n in range(len(diagnosis.analyses))],
        plots=list(map(_plot, diagnosis.score_curves())),
    )


def _picture(diagnosis: Diagnosis, index: int) -> str:
    from dss.reports.overlay import overlay_png

    picture = overlay_png(diagnosis.analyses[index], diagnosis.films, index, notation=diagnosis.notation)
    return base64.b64encode(picture).decode()


def _plot(score: ScoreCurves) -> dict[str, Any]:
    """An output's terms, the shape that the rules make of them and its centroid, in the units of the SVG."""
    variable = score.variable
    x = np.linspace(variable.low, variable.high, PLOT_POINTS)
    terms = dict(zip(variable.terms, curves(list(variable.terms.values()), x), strict=True))
    shapes = [1 - terms[term] if negated else terms[term] for _, term, negated in score.cuts]
    return {
        "score": score,
        "terms": {in_words(name): _points(curve) for name, curve in terms.items()},
        "shape": _points(merged(shapes, [height for height, _, _ in score.cuts], score.operators)),
        "x": round((score.centroid - variable.low) / (variable.high - variable.low) * PLOT_WIDTH, 1),
    }


def _points(curve: Array) -> str:
    xs = np.linspace(0, PLOT_WIDTH, len(curve))
    return " ".join(
        f"{x:.0f},{PLOT_HEIGHT * (1 - y):.1f}" for x, y in zip(xs, curve / max(1, curve.max()), strict=True)
    )
