"""Dark lines that run inwards from a root's surface, and what sets a crack apart among them.

A crack breaks the surface, which an isthmus or a ribbon canal does not. It starts where the outline is smooth, not in
a groove between roots, and stops there, as a streak does not. Each feature is pooled along and across the line
itself, so that neither its place nor its direction matters.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss import Abstain
from dss_fracture_pnn.gabor import smooth, valleys
from dss_fracture_pnn.lines import PIXEL, Floats, Lines, Vector, strongest
from dss_fracture_pnn.masks import Mask, bounds, erode
from dss_fracture_pnn.roots import CORE_PIXELS, RootSections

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
ACROSS = np.arange(-5, 6) * STRIDE
"""And on either side of it."""
WALL = (0.2, 0.8)
"""The depths that lie in the dentine wall of even a thin root."""
_ON_LINE = len(ACROSS) // 2
_SKIN = 0.3
"""Down to this depth the outline may be wrong."""
_MARGIN = 14
_BULK_SIGMA = _LINES_APART = 0.7 / PIXEL
_PROBES = np.arange(0.15, 1.2, 0.25) / PIXEL
_EDGE_PENALTY, _DARKEST, _STRAIGHT_IN_BONUS = 0.3, 0.06, 0.01
_PER_LOG_ODDS = 0.01
"""Brings the network's log odds to the scale of the Gabor responses."""
_ENAMEL = 1.6
_STRONGEST_BANDS = 0.1
"""The usual Gabor response over a root, in one direction. A gaping fracture gives less."""
_QUIETEST, _FAINT_ENERGY, _FAINT_CONTRAST = 0.003, 0.02, 0.12


def cbct_lines(root: RootSections, by_network: bool) -> Lines:
    """The candidates are the darkest lines or, `by_network`, those that the network finds most like a crack."""
    found, cores = [], erode(root.mask, CORE_PIXELS)
    sizes = cores.sum(axis=(1, 2))
    _refuse_bands(root.pixels[sizes.argmax()], cores[sizes.argmax()])
    for section in np.flatnonzero(sizes):
        box = tuple(slice(max(side.start - _MARGIN, 0), side.stop + _MARGIN) for side in bounds(root.mask[section]))
        cracks = root.cracks[section][box] if by_network else None
        starts, *rest = _section_lines(root.pixels[section][box], root.mask[section][box], cracks)
        found.append((np.full(len(starts), section), starts + np.array([side.start for side in box]), *rest))
    sections, starts, directions, lengths, features = (np.concatenate(column) for column in zip(*found, strict=True))
    tips = (starts, starts + directions * lengths[:, None])
    ends = np.stack([root.frame.place(np.column_stack([sections, tip])) for tip in tips], axis=1) / root.spacing
    return Lines(features, sections, starts, directions, ends)


def _refuse_bands(image: Floats, core: Mask) -> None:
    valley, _ = valleys(np.minimum(image, DENTINE), WAVELENGTH, ENVELOPE)
    if np.median(abs(valley[:, core]), axis=1).max() > _STRONGEST_BANDS:
        raise Abstain("dark bands cross the whole root, which is unlike any crack and would hide one")


def _section_lines(image: Floats, mask: Mask, cracks: Floats | None) -> tuple[Vector, Vector, Vector, Vector]:
    valley, edge = valleys(np.minimum(image, DENTINE), WAVELENGTH, ENVELOPE)
    bulk = smooth(mask, _BULK_SIGMA)
    darkness = np.minimum(valley - _EDGE_PENALTY * edge, _DARKEST) if cracks is None else cracks[None] * _PER_LOG_ODDS
    starts, directions = _candidates(darkness, mask, bulk)
    path = starts[:, None] + directions[:, None] * (DEPTHS / PIXEL)[:, None]
    dark = _read(valley, path, directions)
    inside = np.minimum.accumulate(_read(mask, path) | (DEPTHS < _SKIN), axis=1) & (DEPTHS > _SKIN)
    if cracks is None:
        across = (directions[:, ::-1] * (1, -1))[:, None, None] * (ACROSS / PIXEL)[:, None]
        grey = smooth(np.minimum(image, _ENAMEL), 0.8)
        patch = ndimage.map_coordinates(grey, np.moveaxis(path[:, :, None] + across, -1, 0), order=1, mode="nearest")
        features = [
            *_energy_features(dark, _read(edge, path, directions), _read(bulk, path)),
            *_profile_features(patch),
            *_crossing_features(dark, inside, patch[..., _ON_LINE] < DENTINE),
            np.full(len(starts), np.log(np.median(abs(valley[:, erode(mask, 5)])) + _QUIETEST)),
        ]
        seen = dark > _span(dark, *WALL).mean(axis=1, keepdims=True) / 2
    else:
        odds = _read(ndimage.maximum_filter(cracks, 3), path)
        features, seen = _network_features(odds, dark, inside), odds > 0
    return starts, directions, np.where(inside & seen, DEPTHS, 1).max(axis=1) / PIXEL, np.column_stack(features)


def _candidates(darkness: Floats, mask: Mask, bulk: Floats) -> tuple[Vector, Vector]:
    """The points of the outline, and directions from them, along which the wall is darkest throughout."""
    rim = mask & ~erode(np.pad(mask, 1), 1)[1:-1, 1:-1]
    starts = np.argwhere(rim)
    turned = np.arctan2(*np.array(np.gradient(bulk))[:, rim])[:, None] + TURNS
    directions = np.stack([np.sin(turned), np.cos(turned)], axis=-1)
    seen = _read(darkness, starts[:, None, None] + directions[:, :, None] * _PROBES[:, None], directions)
    scores = seen.mean(axis=-1) + seen[..., :3].min(axis=-1) + _STRAIGHT_IN_BONUS * np.cos(TURNS)
    best = strongest(scores.max(axis=1), starts, PER_SECTION, _LINES_APART)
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
    return np.arcsinh(response / _FAINT_ENERGY)


def _contrast(difference: NDArray) -> NDArray:
    return np.arcsinh(difference / _FAINT_CONTRAST)


def _network_features(odds: NDArray, dark: NDArray, inside: Mask) -> list[NDArray]:
    """The network's opinion of the line from the surface inwards, and how dark the Gabor bank finds it."""
    return [
        _span(odds, 0.2, 1.0).mean(axis=1),
        _span(odds, *WALL).min(axis=1),
        _span(odds, 0, 0.2).mean(axis=1),
        np.where(inside, odds, odds.min()).max(axis=1),
        np.log((inside / (1 + np.exp(-odds))).sum(axis=1) + 0.05),
        _energy(_span(dark, *WALL).mean(axis=1)),
    ]


def _energy_features(dark: NDArray, edge: NDArray, bulk: NDArray) -> list[NDArray]:
    """The line's darkness from outside the root inwards. `bulk` is over a half where the surface is hollow."""
    bands = [(-1.2, -0.8), (-0.6, -0.4), (0, 0), (0.2, 0.4), (0.6, 0.8), (1.0, 1.4), (1.6, 2.4)]
    outside, surface, within = (_span(bulk, depth, depth)[:, 0] for depth in (-0.8, 0, 1))
    return [
        _energy(_span(dark, *WALL).min(axis=1)) - 8 * np.maximum(surface - 0.5, 0),
        *(_energy(_span(dark, *band).mean(axis=1)) for band in bands),
        _energy(_span(edge, *WALL).mean(axis=1)),
        outside,
        surface,
        within,
    ]


def _profile_features(patch: NDArray) -> list[NDArray]:
    """The shape of the trough: its depth, width and banks, and the canal or filling that it leads to."""
    cut = np.minimum(patch, DENTINE)
    floor = cut[..., _ON_LINE]
    near, middle, far = (cut[..., [_ON_LINE - steps, _ON_LINE + steps]] for steps in (2, 3, 4))
    dip, flare = np.maximum(near.min(axis=2), middle.min(axis=2)) - floor, (far - near).mean(axis=2)
    return [
        _contrast(_span(dip, *WALL).min(axis=1)),
        *(_contrast(_span(dip, *band).mean(axis=1)) for band in [(0.2, 0.4), (0.6, 1.0)]),
        *(_contrast(_span(flare, *band).mean(axis=1)) for band in [(-0.2, 0.2), (0.4, 1.0)]),
        _span(floor, 0.4, 1.0).mean(axis=1),
        _span(floor, *WALL).max(axis=1),
        _span(floor, 0.8, 2.4).min(axis=1),
        _span(middle.min(axis=2), 0.4, 1.0).mean(axis=1),
        _span(np.delete(patch, _ON_LINE + np.arange(-1, 2), axis=2).max(axis=2), 0.4, 1.0).mean(axis=1),
        _span(patch[..., _ON_LINE], -1.2, -0.8).mean(axis=1),
        _span(far, -1.2, -0.6).mean(axis=(1, 2)),
        _span(patch[..., _ON_LINE], 0.6, 2.4).max(axis=1),
        _span(patch, 0.2, 2.4).max(axis=(1, 2)),
    ]


def _crossing_features(dark: NDArray, inside: Mask, unfilled: Mask) -> list[NDArray]:
    """Whether the line goes on across the root and out through the far wall."""
    steps, counted = inside.sum(axis=1), inside & unfilled
    far_wall = (np.searchsorted(DEPTHS, _SKIN) + steps)[:, None] - [2, 3, 4]
    return [
        _energy(np.take_along_axis(dark, far_wall, axis=1).min(axis=1)),
        _energy((dark * counted).sum(axis=1) / counted.sum(axis=1).clip(1)),
        np.log(steps + 1),
    ]
