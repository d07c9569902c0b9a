"""The centre of gravity of an output's clipped and merged terms."""

import collections
import functools
import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dss.fuzzy.kernel import MINUS, PLUS, RATIO, ROOT, TIMES, Array
from dss.fuzzy.program import Graph, Node
from dss.fuzzy.rules import Operators, Variable
from dss.fuzzy.terms import curves

CELLS = 8192
"""Cells over an output's range. They are finest at the terms' landmarks, where a low cut bends."""
LEVELS = 4096
"""Steps in a table of integrals by cut height. They are finest near heights of 0 and 1."""

Cut = tuple[Node, str, bool]
"""A height, the term that it cuts, and whether that term is negated."""


def centroid(graph: Graph, variable: Variable, cuts: Sequence[Cut], operators: Operators) -> Node:
    """The node of the centroid: NaN where no cut is above the floor."""
    if not cuts:
        return graph.constant(math.nan)
    x, dx = _cells(variable)
    plain = dict(zip(variable.terms, curves(list(variable.terms.values()), x), strict=True))
    shapes = [1 - plain[term] if negated else plain[term] for _, term, negated in cuts]
    heights = [height for height, _, _ in cuts]
    middle = (variable.low + variable.high) / 2
    if (operators.implication, operators.aggregation) == ("min", "max"):
        offset = _by_tables(graph, heights, np.array(shapes), x - middle, dx)
    elif operators.additive:
        moment, area = (_weighted_sum(graph, heights, np.dot(shapes, weights)) for weights in ((x - middle) * dx, dx))
        offset = graph.add(RATIO, moment, area)
    else:
        offset = graph.integral(functools.partial(_by_summing, shapes, x - middle, dx, operators), heights)
    fires = graph.between(graph.maximum(sorted(heights)), math.nextafter(operators.floor, 1), math.inf)
    return graph.add(RATIO, graph.add(TIMES, graph.add(PLUS, offset, graph.constant(middle)), fires), fires)


def _weighted_sum(graph: Graph, heights: Sequence[Node], weights: Array) -> Node:
    """Heights of equal weight are added first, so that outputs whose terms have one area share that sum."""
    by_weight = collections.defaultdict(list)
    for height, weight in sorted(zip(heights, weights.tolist(), strict=True)):
        by_weight[float(f"{weight:.11g}")].append(height)
    sums = ((graph.fold(PLUS, group, graph.zero), graph.constant(weight)) for weight, group in by_weight.items())
    return graph.fold(PLUS, (graph.add(TIMES, *factors) for factors in sums), graph.zero)


def _cells(variable: Variable) -> tuple[Array, Array]:
    marks = [mark for term in variable.terms.values() for mark in term.landmarks()]
    ends = sorted({variable.low, variable.high, *(mark for mark in marks if variable.low < mark < variable.high)})
    grading = (1 - np.cos(np.linspace(0, np.pi, max(512, CELLS // (len(ends) - 1)), endpoint=False))) / 2
    edges = np.concatenate([*(a + (b - a) * grading for a, b in itertools.pairwise(ends)), ends[-1:]])
    return (edges[1:] + edges[:-1]) / 2, np.diff(edges)


def _by_tables(graph: Graph, heights: Sequence[Node], shapes: Array, x: Array, dx: Array) -> Node:
    """Clipping and max, without integrating at run time.

    At any x, take the terms from the highest curve down. Each adds the slice of its curve that lies between the
    highest cut of the terms before it and its own cut. Summed over x, that depends on one height at a time, so it
    can be looked up.
    """
    levels = np.maximum((1 - np.linspace(1, 0, LEVELS + 1) ** 2) ** 4, 1e-300)

    def under(height: Node, table: Array) -> Node:
        position = graph.negate(graph.add(ROOT, graph.negate(graph.add(ROOT, graph.add(ROOT, height)))))
        return graph.add(TIMES, height, graph.lookup(position, table))

    totals: tuple[list[Node], list[Node]] = [], []
    for (term, before), cells in _pieces(shapes).items():
        cells = cells[np.argsort(shapes[term, cells], kind="stable")]
        curve = shapes[term, cells]
        lower = graph.maximum(heights[other] for other in before)
        upper = graph.maximum([lower, heights[term]])
        below = np.searchsorted(curve, levels)
        for total, weights in zip(totals, (dx[cells] * x[cells], dx[cells]), strict=True):
            whole = np.append(0, np.cumsum(weights * curve))[below]
            clipped = np.append(np.cumsum(weights[::-1])[::-1], 0)[below]
            table = whole / levels + clipped  # per unit of height, which interpolates far better
            piece = under(upper, table)
            total.append(graph.add(MINUS, piece, under(lower, table)) if before else piece)
    moment, area = (graph.fold(PLUS, total, graph.zero) for total in totals)
    return graph.add(RATIO, moment, area)


def _pieces(shapes: Array) -> dict[tuple[int, tuple[int, ...]], NDArray[np.intp]]:
    """The cells in which a term is present and has just the given other terms above it."""
    order = np.argsort(-shapes, axis=0, kind="stable")
    changes = np.flatnonzero((order[:, 1:] != order[:, :-1]).any(axis=0)) + 1
    runs = collections.defaultdict(list)
    for start, end in itertools.pairwise([0, *changes, shapes.shape[1]]):
        ranking = order[:, start].tolist()
        for rank, term in enumerate(ranking):
            if shapes[term, start:end].max() > 1e-14:
                runs[term, tuple(sorted(ranking[:rank]))].append(np.arange(start, end))
    return {piece: np.concatenate(parts) for piece, parts in runs.items()}


def merged(shapes: Sequence[Array], heights: Sequence[float] | Array, operators: Operators) -> Array:
    """The curve whose centroid is the output: each shape implied by its height, and all of them aggregated."""
    total = np.zeros_like(shapes[0])
    for shape, height in zip(shapes, heights, strict=True):
        part = np.minimum(shape, height) if operators.implication == "min" else shape * height
        if operators.aggregation == "max":
            total = np.maximum(total, part)
        else:
            total += part if operators.aggregation == "sum" else part * (1 - total)
    return total


def _by_summing(shapes: Sequence[Array], x: Array, dx: Array, operators: Operators, heights: Array) -> Array:
    weights = np.array([dx * x, dx])
    moment, area = np.array([weights @ merged(shapes, case, operators) for case in heights.T]).T
    with np.errstate(invalid="ignore"):
        return moment / area
