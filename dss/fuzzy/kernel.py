"""The one loop that does all inference. The same source runs as NumPy and, compiled, under Numba."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dss.compiling import jit

Array = NDArray[np.float64]

MIN, MAX, TIMES, PLUS, MINUS, RATIO = range(6)  # of two registers
LINE, CLIP, BETWEEN, ABS, ROOT, SMOOTH, GAUSS, BELL, LOGISTIC, LOOKUP = range(6, 16)  # of one register and two numbers
CONSTANT, LOAD, STORE, INTEGRAL = range(16, 20)


def lanes(count: int) -> Iterable[Any]:
    """The cases of a block: all at once for NumPy, and one by one in the compiled form."""
    return (slice(0, count),)


def run(steps: NDArray[np.int64], numbers: Array, table: Array, r: Array, x: Array, y: Array) -> None:
    """Carry out `steps` on the registers `r`, for the cases in the rows of `x`, and write the rows of `y`."""
    n = len(x)
    for step in range(len(steps)):
        op, out, a, b = steps[step, 0], steps[step, 1], steps[step, 2], steps[step, 3]
        p, q = numbers[step, 0], numbers[step, 1]
        if op == MIN:
            for i in lanes(n):
                r[out, i] = np.minimum(r[a, i], r[b, i])
        elif op == MAX:
            for i in lanes(n):
                r[out, i] = np.maximum(r[a, i], r[b, i])
        elif op == STORE:
            for i in lanes(n):
                y[i, out] = r[a, i]
        elif op == LINE:
            for i in lanes(n):
                r[out, i] = (r[a, i] - p) / q
        elif op == BETWEEN:
            for i in lanes(n):
                r[out, i] = (r[a, i] >= p) & (r[a, i] <= q)
        elif op == LOAD:
            column = int(p)
            for i in lanes(n):
                r[out, i] = x[i, column]
        elif op == ABS:
            for i in lanes(n):
                r[out, i] = np.abs(r[a, i])
        elif op == TIMES:
            for i in lanes(n):
                r[out, i] = r[a, i] * r[b, i]
        elif op == PLUS:
            for i in lanes(n):
                r[out, i] = r[a, i] + r[b, i]
        elif op == MINUS:
            for i in lanes(n):
                r[out, i] = r[a, i] - r[b, i]
        elif op == RATIO:
            for i in lanes(n):
                r[out, i] = r[a, i] / r[b, i]
        elif op == CLIP:  # NaN becomes the lower bound
            for i in lanes(n):
                r[out, i] = np.fmin(np.fmax(r[a, i], p), q)
        elif op == ROOT:
            for i in lanes(n):
                r[out, i] = np.sqrt(r[a, i])
        elif op == SMOOTH:
            for i in lanes(n):
                r[out, i] = 2 * r[a, i] ** 2 - 4 * np.maximum(r[a, i] - 0.5, 0.0) ** 2
        elif op == GAUSS:
            for i in lanes(n):
                r[out, i] = np.exp(-0.5 * r[a, i] ** 2)
        elif op == BELL:
            for i in lanes(n):
                r[out, i] = 1 / (1 + np.abs(r[a, i]) ** p)
        elif op == LOGISTIC:
            for i in lanes(n):
                r[out, i] = 1 / (1 + np.exp(-r[a, i]))
        elif op == CONSTANT:
            for i in lanes(n):
                r[out, i] = p
        elif op == LOOKUP:  # linear interpolation in the q + 1 table entries from p on
            for i in lanes(n):
                place = r[a, i] * q
                whole = np.int64(place)
                low = table[int(p) + whole]
                r[out, i] = low + (place - whole) * (table[int(p) + whole + 1] - low)


@functools.cache
def compiled() -> Callable[..., None]:
    """`run` under Numba."""
    from numba.extending import overload

    overload(lanes, strict=False, inline="always")(lambda count: lambda count: range(count))
    return jit(run, error_model="numpy", nogil=True)
