"""The one loop that does all inference. The same source runs as NumPy and, compiled, under Numba."""

import functools
import importlib.util
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dss.compiling import jit

Array = NDArray[np.float64]
Steps = NDArray[np.uint32]
"""For each step: its operation, the register that it writes, and four that it may read."""

MIN, MAX, MINUS, RATIO = range(4)  # of two registers
ABS, ROOT, BETWEEN, SMOOTH, GAUSS, BELL, LOGISTIC, LOOKUP = range(4, 12)  # of one register and two numbers
CONSTANT, LOAD, STORE, INTEGRAL = range(12, 16)
LINE, CLIP, PLUS, TIMES, PRODUCT_PLUS, TWO_PRODUCTS = range(16, 22)
"""The commonest operations. `run` tells them apart by `>=`, which compiles to branches and not to a slow jump table."""


def lanes(count: int) -> Iterable[Any]:
    """The cases of a block: all at once for NumPy, and one by one in the compiled form."""
    return (slice(0, count),)


def run(steps: Steps, numbers: Array, table: Array, r: Array, x: Array, y: Array) -> None:
    """Carry out `steps` on the registers `r`, for the cases in the rows of `x`, and write the rows of `y`."""
    n = len(x)
    for step in range(len(steps)):
        op, out, a, b = steps[step, 0], steps[step, 1], steps[step, 2], steps[step, 3]
        p, q = numbers[step, 0], numbers[step, 1]
        if op >= TWO_PRODUCTS:
            c, d = steps[step, 4], steps[step, 5]
            for i in lanes(n):
                r[out, i] = r[a, i] * r[b, i] + r[c, i] * r[d, i]
        elif op >= PRODUCT_PLUS:
            c = steps[step, 4]
            for i in lanes(n):
                r[out, i] = r[a, i] * r[b, i] + r[c, i]
        elif op >= TIMES:
            for i in lanes(n):
                r[out, i] = r[a, i] * r[b, i]
        elif op >= PLUS:
            for i in lanes(n):
                r[out, i] = r[a, i] + r[b, i]
        elif op >= CLIP:  # NaN becomes the lower bound
            for i in lanes(n):
                r[out, i] = np.fmin(np.fmax(r[a, i], p), q)
        elif op >= LINE:
            for i in lanes(n):
                r[out, i] = (r[a, i] - p) / q
        elif op == MIN:
            for i in lanes(n):
                r[out, i] = np.minimum(r[a, i], r[b, i])
        elif op == MAX:
            for i in lanes(n):
                r[out, i] = np.maximum(r[a, i], r[b, i])
        elif op == STORE:
            for i in lanes(n):
                y[i, out] = r[a, i]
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
        elif op == MINUS:
            for i in lanes(n):
                r[out, i] = r[a, i] - r[b, i]
        elif op == RATIO:
            for i in lanes(n):
                r[out, i] = r[a, i] / r[b, i]
        elif op == ROOT:
            for i in lanes(n):
                r[out, i] = np.sqrt(r[a, i])
        elif op == SMOOTH:
            for i in lanes(n):
                r[out, i] = np.fmin(2 * r[a, i] ** 2 - 4 * np.fmax(r[a, i] - 0.5, 0.0) ** 2, 1.0)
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
                position = r[a, i] * q
                whole = np.int64(position)
                low = table[int(p) + whole]
                r[out, i] = low + (position - whole) * (table[int(p) + whole + 1] - low)


def run_one(code: Array, x: Array, y: Array) -> bool:
    """`run` for one case, if it lies within its limits. `code` is all else in one array, as `pack` makes it.

    Handing an array to compiled code costs as much as a hundred steps, and so does a loop over a block of one.
    """
    count, registers, inputs = int(code[0]), int(code[1]), int(code[2])
    if len(x) != inputs:
        return False
    for i in range(inputs):
        if not code[3 + 2 * i] <= x[i] <= code[4 + 2 * i]:
            return False
    steps, numbers, table = 3 + 2 * inputs, 3 + 2 * inputs + 3 * count, 3 + 2 * inputs + 5 * count
    run(
        code[steps:numbers].view(np.uint32).reshape(count, 6),
        code[numbers:table].reshape(count, 2),
        code[table:],
        np.empty((registers, 1)),
        x[None, :],
        y[None, :],
    )
    return True


def pack(steps: Steps, numbers: Array, table: Array, registers: int, limits: Array) -> Array:
    """`limits` holds the least and the greatest value of each input, as (inputs, 2)."""
    parts = ([len(steps), registers, len(limits)], limits, steps.view(float), numbers, table)
    return np.concatenate([np.ravel(part) for part in parts])


@functools.cache
def can_compile() -> bool:
    """Numba is optional. Without it, everything runs as NumPy."""
    return importlib.util.find_spec("numba") is not None


@functools.cache
def compiled() -> Callable[..., None]:
    """`run` under Numba."""
    from numba.extending import overload

    overload(lanes, strict=False, inline="always")(lambda count: lambda count: range(count))
    overload(run, strict=False, inline="always")(lambda steps, numbers, table, r, x, y: run)
    return jit(run, error_model="numpy", nogil=True)


@functools.cache
def compiled_for_one() -> Callable[..., bool]:
    """`run_one` under Numba. It does not check its arguments: each must be an array of floats with one axis."""
    compiled()
    return jit(run_one, error_model="numpy").compile("b1(f8[::1], f8[:], f8[::1])")  # type: ignore[attr-defined]
