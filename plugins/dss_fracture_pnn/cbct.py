"""Dark lines that run inwards from a root's surface, and what sets a crack apart among them.

A crack breaks the surface, which an isthmus or a ribbon canal does not. It starts where the outline is smooth, not in
a groove between roots, and stops there, as a streak does not. Each feature is pooled along and across the line
itself, so that neither its place nor its direction matters.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss_fracture_pnn.gabor import smooth, valleys
from dss_fracture_pnn.lines import Lines, strongest
from dss_fracture_pnn.masks import Mask, bounds, erode
from dss_fracture_pnn.roots import Root
from dss_fracture_pnn.sections import PIXEL, Floats, Vector

WAVELENGTH, ENVELOPE = 1.1 / PIXEL, 0.28 / PIXEL
"""Of the Gabor filters, which match a hairline under a scanner's blur."""
DENTINE = 1.15
"""Brighter pixels are cut to this, so that a filling's edge makes no line."""
TURNS = np.radians(np.arange(-50, 51, 10))
"""The directions tried, from the surface's normal."""
PER_SECTION = 5
STRIDE = 0.2
DEPTHS = np.arange(-6, 45) * STRIDE
"""Where a line is sampled, in millimetres below the surface."""


def cbct_lines(root: Root) -> Lines:
    found = []
    for section in np.flatnonzero(erode(root.mask, 6).any(axis=(1, 2))):
        box = tuple(slice(max(side.start - 14, 0), side.stop + 14) for side in bounds(root.mask[section]))
        starts, *rest = _section_lines(root.pixels[section][box], root.mask[section][box])
        found.append((np.full(len(starts), section), starts + np.array([side.start for side in box]), *rest))
    sections, starts, directions, lengths, features = (np.concatenate(column) for column in zip(*found, strict=True))
    tips = (starts, starts + directions * lengths[:, None])
    ends = np.stack([root.frame.to_mm(np.column_stack([sections, tip])) for tip in tips], axis=1) / root.spacing
    return Lines(features, sections, starts, directions, ends)


def _section_lines(image: Floats, mask: Mask) -> tuple[Vector, Vector, Vector, Vector]:
    valley, edge = valleys(np.minimum(image, DENTINE), WAVELENGTH, ENVELOPE)
    bulk, grey = smooth(mask, 0.7 / PIXEL), smooth(np.minimum(image, 1.6), 0.8)
    starts, directions = _candidates(np.minimum(valley - 0.3 * edge, 0.06), mask, bulk)
    path = starts[:, None] + directions[:, None] * (DEPTHS / PIXEL)[:, None]
    across = (directions[:, ::-1] * (1, -1))[:, None, None] * (np.arange(-5, 6) * STRIDE / PIXEL)[:, None]
    patch = ndimage.map_coordinates(grey, np.moveaxis(path[:, :, None] + across, -1, 0), order=1, mode="nearest")
    dark = _read(valley, path, directions)
    inside = np.minimum.accumulate(_read(mask, path) | (DEPTHS < 0.3), axis=1) & (DEPTHS > 0.3)
    features = [
        *_energy_features(dark, _read(edge, path, directions), _read(bulk, path)),
        *_profile_features(patch),
        *_crossing_features(dark, inside, patch[..., 5] < DENTINE),
        np.full(len(starts), np.log(np.median(abs(valley[:, erode(mask, 5)])) + 0.003)),
    ]
    seen = inside & (dark > 0.5 * _span(dark, 0.2, 0.8).mean(axis=1, keepdims=True))
    return starts, directions, np.where(seen, DEPTHS, 1).max(axis=1) / PIXEL, np.column_stack(features)


def _candidates(darkness: Floats, mask: Mask, bulk: Floats) -> tuple[Vector, Vector]:
    """The points of the outline, and directions from them, along which the wall is darkest throughout."""
    rim = mask & ~erode(np.pad(mask, 1), 1)[1:-1, 1:-1]
    starts = np.argwhere(rim)
    turned = np.arctan2(*np.array(np.gradient(bulk))[:, rim])[:, None] + TURNS
    directions = np.stack([np.sin(turned), np.cos(turned)], axis=-1)
    wall = np.arange(0.15, 1.2, 0.25) / PIXEL
    seen = _read(darkness, starts[:, None, None] + directions[:, :, None] * wall[:, None], directions)
    scores = seen.mean(axis=-1) + seen[..., :3].min(axis=-1) + 0.01 * np.cos(TURNS)
    best = strongest(scores.max(axis=1), starts, PER_SECTION, 0.7 / PIXEL)
    return starts[best].astype(float), directions[best, scores[best].argmax(axis=1)]


def _read(maps: NDArray, points: Vector, directions: Vector | None = None) -> NDArray:
    """The pixel nearest each point; of a bank, in the filter that lies along the point's direction."""
    y, x = (np.rint(points[..., i]).astype(np.intp).clip(0, maps.shape[i - 2] - 1) for i in (0, 1))
    if directions is None:
        return maps[y, x]
    wave = np.arctan2(directions[..., 1], -directions[..., 0]) * len(maps) / np.pi
    return maps[np.rint(wave).astype(np.intp)[..., None] % len(maps), y, x]


def _span(samples: NDArray, top: float, bottom: float) -> NDArray:
    first, last = (round((depth - DEPTHS[0]) / STRIDE) for depth in (top, bottom))
    return samples[:, first : last + 1]


def _energy(response: NDArray) -> NDArray:
    """Gabor responses on a scale that is linear near 0 and logarithmic beyond."""
    return np.arcsinh(response / 0.02)


def _contrast(difference: NDArray) -> NDArray:
    return np.arcsinh(difference / 0.12)


def _energy_features(dark: NDArray, edge: NDArray, bulk: NDArray) -> list[NDArray]:
    """The line's darkness from outside the root inwards. `bulk` is over a half where the surface is hollow."""
    bands = [(-1.2, -0.8), (-0.6, -0.4), (0, 0), (0.2, 0.4), (0.6, 0.8), (1.0, 1.4), (1.6, 2.4)]
    outside, surface, within = (_span(bulk, depth, depth)[:, 0] for depth in (-0.8, 0, 1))
    return [
        _energy(_span(dark, 0.2, 0.8).min(axis=1)) - 8 * np.maximum(surface - 0.5, 0),
        *(_energy(_span(dark, *band).mean(axis=1)) for band in bands),
        _energy(_span(edge, 0.2, 0.8).mean(axis=1)),
        outside,
        surface,
        within,
    ]


def _profile_features(patch: NDArray) -> list[NDArray]:
    """The shape of the trough: its depth, width and banks, and the canal or filling that it leads to."""
    cut = np.minimum(patch, DENTINE)
    floor = cut[..., 5]
    near, middle, far = (cut[..., [5 - steps, 5 + steps]] for steps in (2, 3, 4))
    dip, flare = np.maximum(near.min(axis=2), middle.min(axis=2)) - floor, (far - near).mean(axis=2)
    return [
        _contrast(_span(dip, 0.2, 0.8).min(axis=1)),
        *(_contrast(_span(dip, *band).mean(axis=1)) for band in [(0.2, 0.4), (0.6, 1.0)]),
        *(_contrast(_span(flare, *band).mean(axis=1)) for band in [(-0.2, 0.2), (0.4, 1.0)]),
        _span(floor, 0.4, 1.0).mean(axis=1),
        _span(floor, 0.2, 0.8).max(axis=1),
        _span(floor, 0.8, 2.4).min(axis=1),
        _span(middle.min(axis=2), 0.4, 1.0).mean(axis=1),
        _span(np.delete(patch, [4, 5, 6], axis=2).max(axis=2), 0.4, 1.0).mean(axis=1),
        _span(patch[..., 5], -1.2, -0.8).mean(axis=1),
        _span(far, -1.2, -0.6).mean(axis=(1, 2)),
        _span(patch[..., 5], 0.6, 2.4).max(axis=1),
        _span(patch, 0.2, 2.4).max(axis=(1, 2)),
    ]


def _crossing_features(dark: NDArray, inside: Mask, unfilled: Mask) -> list[NDArray]:
    """Whether the line goes on across the root and out through the far wall."""
    steps, counted = inside.sum(axis=1), inside & unfilled
    far_wall = (np.searchsorted(DEPTHS, 0.3) + steps)[:, None] - [2, 3, 4]
    return [
        _energy(np.take_along_axis(dark, far_wall, axis=1).min(axis=1)),
        _energy((dark * counted).sum(axis=1) / counted.sum(axis=1).clip(1)),
        np.log(steps + 1),
    ]
