"""Membership functions, with the names and parameter order of MATLAB's Fuzzy Logic Toolbox."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from dss.errors import InputError, suggest
from dss.fuzzy.kernel import ABS, BELL, CLIP, GAUSS, LINE, LOGISTIC, MINUS, SMOOTH, TIMES, Array
from dss.fuzzy.program import Graph, Node, Program


def _rise(g: Graph, x: Node, a: float, b: float) -> Node:
    return g.between(x, a, math.inf) if a == b else g.add(CLIP, g.add(LINE, x, p=a, q=b - a), p=0, q=1)


def _fall(g: Graph, x: Node, a: float, b: float) -> Node:
    return g.between(x, -math.inf, b) if a == b else g.add(CLIP, g.add(LINE, x, p=b, q=a - b), p=0, q=1)


def _trapezoid(g: Graph, x: Node, a: float, b: float, c: float, d: float) -> Node:
    return g.minimum([_rise(g, x, a, b), _fall(g, x, c, d)])


def _gauss(g: Graph, x: Node, sigma: float, centre: float) -> Node:
    return g.add(GAUSS, g.add(LINE, x, p=centre, q=sigma))


def _two_gauss(g: Graph, x: Node, s1: float, c1: float, s2: float, c2: float) -> Node:
    left, right = g.minimum([x, g.constant(c1)]), g.maximum([x, g.constant(c2)])
    return g.add(TIMES, _gauss(g, left, s1, c1), _gauss(g, right, s2, c2))


def _sigmoid(g: Graph, x: Node, slope: float, centre: float) -> Node:
    return g.add(LOGISTIC, g.add(LINE, x, p=centre, q=1 / slope))


def _s(g: Graph, x: Node, a: float, b: float) -> Node:
    return g.add(SMOOTH, _rise(g, x, a, b))


def _z(g: Graph, x: Node, a: float, b: float) -> Node:
    return g.add(SMOOTH, _fall(g, x, a, b))


# Parameters: x a place on the axis, in rising order; w a width; k a slope; c the centre that they go with; e a power.
SHAPES: dict[str, tuple[str, Callable[..., Node]]] = {
    "linsmf": ("xx", _rise),
    "linzmf": ("xx", _fall),
    "trimf": ("xxx", lambda g, x, a, b, c: _trapezoid(g, x, a, b, b, c)),
    "trapmf": ("xxxx", _trapezoid),
    "smf": ("xx", _s),
    "zmf": ("xx", _z),
    "pimf": ("xxxx", lambda g, x, a, b, c, d: g.add(TIMES, _s(g, x, a, b), _z(g, x, c, d))),
    "gaussmf": ("wc", _gauss),
    "gauss2mf": ("wcwc", _two_gauss),
    "gbellmf": ("wec", lambda g, x, w, e, c: g.add(BELL, g.add(LINE, x, p=c, q=w), p=2 * e)),
    "sigmf": ("kc", _sigmoid),
    "dsigmf": ("kckc", lambda g, x, *p: g.add(ABS, g.add(MINUS, _sigmoid(g, x, *p[:2]), _sigmoid(g, x, *p[2:])))),
    "psigmf": ("kckc", lambda g, x, *p: g.add(TIMES, _sigmoid(g, x, *p[:2]), _sigmoid(g, x, *p[2:]))),
}


class Term(Struct, frozen=True):
    """A membership function: one of `SHAPES` with its parameters."""

    shape: str
    parameters: tuple[float, ...]

    def __post_init__(self) -> None:
        if self.shape not in SHAPES:
            raise InputError(f"the shape '{self.shape}' is not supported{suggest(self.shape, SHAPES)}")
        count = len(SHAPES[self.shape][0])
        if len(self.parameters) != count or not all(map(math.isfinite, self.parameters)):
            raise InputError(f"this shape takes {count} finite numbers, found {list(self.parameters)}")
        if self._of("x") != sorted(self._of("x")):
            raise InputError(f"the numbers of this shape must not decrease, found {list(self.parameters)}")
        if 0 in self._of("wk"):
            raise InputError("a width or a slope must not be 0")

    def _of(self, roles: str) -> list[float]:
        return [value for role, value in zip(SHAPES[self.shape][0], self.parameters, strict=True) if role in roles]

    def node(self, graph: Graph, x: Node) -> Node:
        """The membership of `x`, which is 0 where `x` has no value (NaN)."""
        roles, build = SHAPES[self.shape]
        degree = build(graph, x, *self.parameters)
        return graph.add(CLIP, degree, p=0, q=1) if "c" in roles else degree  # ramps are clipped already

    def landmarks(self) -> list[float]:
        """The places where the curve bends, so that an integral can put its points there."""
        widths = self._of("w") or [2 / slope for slope in self._of("k")]
        around = [c + k * w for w, c in zip(widths, self._of("c"), strict=True) for k in (-6, -2, 0, 2, 6)]
        return self._of("x") + around


def curves(terms: Sequence[Term], x: Array) -> Array:
    """The membership of each `x` in each term, as (terms, points)."""
    graph = Graph()
    return Program(graph, [term.node(graph, graph.load(0)) for term in terms]).plain(np.reshape(x, (-1, 1))).T
