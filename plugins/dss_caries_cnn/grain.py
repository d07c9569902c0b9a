"""Measuring and smoothing the grain of a panoramic, in which the film network loses small caries."""

import numpy as np

from dss import Window
from dss_caries_cnn.arch import Arch
from dss_caries_cnn.pixels import Pixels, quantiles

GRAIN_SCALE, EDGE_SCALE = 36, 12
"""Pixels to a tooth size where each is measured. Finer grain averages out before the network sees it."""
USUAL_GRAIN, HEAVY_GRAIN = 0.15, 0.2
"""Above the first a film is smoothed. Above the second, smoothing no longer brings most caries back."""
SMOOTHING = 0.085
"""The standard deviation of the blur, in tooth sizes, for a grain of 1 and in proportion to it."""
MEDIAN_DEVIATION = 0.6745


def measure_grain(pixels: Pixels, arch: Arch) -> float:
    """The standard deviation of the noise over the teeth, against their edges, which sharpening raises alike."""
    points = arch.points
    teeth = Window.of([*points.min(0), *points.max(0)])
    shapes = (
        tuple(max(2, side) for side in teeth.shape(scale / arch.tooth_size)) for scale in (GRAIN_SCALE, EDGE_SCALE)
    )
    cut, coarse = (teeth.cut(pixels, shape) for shape in shapes)
    diagonal = (cut[:-1:2, :-1:2] - cut[1::2, :-1:2] - cut[:-1:2, 1::2] + cut[1::2, 1::2]) / 2
    (edges,) = quantiles(np.abs(np.diff(coarse)), 0.9)
    return quantiles(np.abs(diagonal), 0.5)[0] / MEDIAN_DEVIATION / max(edges, 1e-6)


def smoothed(pixels: Pixels, grain: float, tooth_size: float) -> Pixels:
    if grain <= USUAL_GRAIN:
        return pixels
    spread = SMOOTHING * min(grain, 2 * HEAVY_GRAIN) * tooth_size
    reach = int(np.ceil(2.5 * spread))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / spread) ** 2).astype(np.float32)
    for _axis in range(2):
        padded = np.pad(pixels, ((reach, reach), (0, 0)), "edge")
        pixels = (np.lib.stride_tricks.sliding_window_view(padded, len(weights), 0) @ (weights / weights.sum())).T
    return np.ascontiguousarray(pixels)
