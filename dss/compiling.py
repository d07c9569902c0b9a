"""Numba, imported only when something is compiled."""

from collections.abc import Callable
from typing import Any


def jit(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """`numba.njit`, cached on disk where there is somewhere to write."""
    import numba

    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # a read-only install with no home directory
        return numba.njit(**options)(function)
