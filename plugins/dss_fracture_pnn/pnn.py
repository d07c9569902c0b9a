"""Specht's probabilistic neural network for two classes, in logarithms."""

import numpy as np
from numpy.typing import NDArray

from dss_fracture_pnn.jit import compiled


class PNN:
    """The mean of exp(-distance² / sigma²) over each class's patterns."""

    def __init__(self, patterns: NDArray, labels: NDArray[np.bool_], sigma: float) -> None:
        self._order = np.argsort(labels, kind="stable")
        self._counts = np.bincount(labels, minlength=2)
        self._centre = patterns.mean(axis=0, dtype=np.float32)  # Centring keeps float32 products exact enough.
        self._patterns = (patterns[self._order] - self._centre).astype(np.float32)
        self._norms = np.vecdot(self._patterns, self._patterns)
        self.sigma = sigma

    def __call__(self, queries: NDArray, hidden: NDArray[np.bool_] | None = None) -> tuple[NDArray, NDArray]:
        """Each query's log density under each class, (n, 2), and its distance to the nearest pattern, (n,).

        `hidden` marks the patterns to leave out, for all queries or for each, as in cross-validation.
        """
        centred = np.subtract(queries, self._centre, dtype=np.float32)
        products = centred @ self._patterns.T
        if hidden is not None:
            np.copyto(products, -1e30, where=hidden[..., self._order])
        sums, peaks = np.empty((2, len(queries), 2))
        _sum_kernels(products, self._norms, self._counts[0], np.float32(self.sigma**-2), sums, peaks)
        squared = np.vecdot(centred, centred)[:, None] - peaks
        return np.log(sums / self._counts) - squared / self.sigma**2, np.sqrt(squared.min(axis=1).clip(0))


@compiled
def _sum_kernels(
    products: NDArray, norms: NDArray, split: int, scale: np.float32, sums: NDArray, peaks: NDArray
) -> None:
    for i in range(len(products)):
        sums[i, 0], peaks[i, 0] = _sum_below_peak(products[i, :split], norms[:split], scale)
        sums[i, 1], peaks[i, 1] = _sum_below_peak(products[i, split:], norms[split:], scale)


@compiled
def _sum_below_peak(products: NDArray, norms: NDArray, scale: np.float32) -> tuple[np.float32, np.float32]:
    """The kernels' sum as a multiple of the largest, and that one's 2 x.p - p.p. Overwrites `products`."""
    for j in range(len(products)):
        products[j] += products[j] - norms[j]
    peak = products[0]
    for j in range(len(products)):
        peak = products[j] if products[j] > peak else peak
    total = np.float32(0)
    for j in range(len(products)):
        total += _exp(max((products[j] - peak) * scale, np.float32(-32)))
    return total, peak


@compiled
def _exp(x: np.float32) -> np.float32:
    """exp on [-32, 0] to within 1e-6, in arithmetic that vectorises, as a call to libm does not."""
    x = x * np.float32(1 / 32)
    y = np.float32(1)
    for n in range(9, 0, -1):
        y = np.float32(1) + y * x * np.float32(1 / n)
    for _ in range(5):
        y *= y
    return y
