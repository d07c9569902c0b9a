"""The lesion on a proximal surface, whether a notch or a shadow under intact enamel, and how deep it goes.

The paper looks for a notch in the border. Here the same search runs along each of many layers under the border: a
sound tooth has no sharp dip in any of them. Lengths are percentages of the crown's width, and tooth is grey level 1.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss_caries_fcm.curves import brim, hull
from dss_caries_fcm.surface import Surface
from dss_caries_fcm.view import Array, Mask

_OUTSIDE = 3
_DEPTHS = np.arange(-_OUTSIDE, 50.0)
_SHELL = 17
"""Lesions start within this depth."""
_EVEN_ODDS, _STEEPNESS = 0.145, 5.0
"""The logistic curve from the logarithm of a dip's strength to its probability."""
OPERATING_POINT = 0.33
_FAINTEST_DIP, _FAINTEST_STEP = 0.04, 0.015


@dataclass(frozen=True, eq=False)
class Lesion:
    """Points are (row, column) in the surface's view."""

    probability: float
    mouth: Array
    """The midpoint of the chord across it."""
    deepest: Array
    outline: Array


def _layers(surface: Surface) -> tuple[Array, Array]:
    """The columns and grey levels, as (row, depth), of curves that run under the sound surface.

    They follow the surface through the enamel, and straighten further in so as to miss the pulp.
    """
    sound = surface.sound[: surface.bottom + 1]
    slope = np.gradient(ndimage.gaussian_filter1d(sound, 3, mode="nearest")).clip(-1, 1)
    following = sound[:, None] + np.minimum(_DEPTHS, _SHELL) * np.hypot(1, slope)[:, None]
    columns = np.maximum(following, sound.min() + _DEPTHS)
    rows = np.broadcast_to(np.arange(len(sound))[:, None], columns.shape)
    grey = ndimage.map_coordinates(np.nan_to_num(surface.view.pixels), [rows, columns], order=1)
    return columns, ndimage.gaussian_filter(grey, (2, 0.7), mode="nearest")


def find_lesion(surface: Surface) -> Lesion | None:
    """The likeliest lesion, if its probability reaches the operating point."""
    columns, grey = _layers(surface)
    # A lesion is darker than what lies behind it, which dentine under enamel and the pulp are not.
    behind = np.maximum.accumulate(grey[:, ::-1], axis=1)[:, ::-1]
    shell = np.s_[: surface.neck + 10, : _OUTSIDE + _SHELL]
    strength, dip = _dips(surface, grey[shell], behind[shell])
    row, layer = (int(index) for index in np.unravel_index(strength.argmax(), strength.shape))
    odds = (max(strength.max(), 0) / _EVEN_ODDS) ** _STEEPNESS
    probability = min(odds / (1 + odds), 0.99)
    if probability < OPERATING_POINT:
        return None

    region = np.zeros(grey.shape, bool)
    lips = _follow_out(dip, row, layer, region)
    if not _between_enamel(grey, round(lips.mean())):
        return None
    tip_row, tip = _follow_in(grey, behind, round(np.flatnonzero(region[:, layer]).mean()), layer, region)
    mouth = np.array([lips.mean(), surface.sound[lips].mean()])
    deepest = np.array([tip_row, np.interp(tip, np.arange(len(_DEPTHS)), columns[tip_row])])
    deepest[0] = mouth[0] + np.clip(tip_row - mouth[0], *np.array([-0.4, 0.6]) * abs(deepest[1] - mouth[1]))
    rows = np.flatnonzero(region.any(axis=1))
    ends = region[rows].argmax(axis=1), len(_DEPTHS) - 1 - region[rows, ::-1].argmax(axis=1)
    outer, inner = (np.column_stack([rows, columns[rows, end]]) for end in ends)
    return Lesion(float(probability), mouth, deepest, np.vstack([outer, inner[::-1]]))


def _dips(surface: Surface, grey: Array, behind: Array) -> tuple[Array, Array]:
    """How much each point looks like the start of a lesion, and how far it dips below the rest of its layer."""
    depths = _DEPTHS[: grey.shape[1]]
    ceiling = np.minimum(brim(grey), np.where(depths < 5, np.inf, behind))
    shares = []
    for length in (17, 37, 61):
        level = np.minimum(ndimage.grey_closing(grey, (length, 1), mode="nearest"), ceiling)
        dip = level - grey
        # A dip that is there outside the tooth too belongs to the neighbour.
        own = dip - dip[:, :1] * 0.8 * np.clip((6 - depths) / 5, 0, 1)
        shares.append(own / (np.maximum(level, 0) + 0.3))
    strength = (shares[0] + np.maximum(shares[1], 0.7 * shares[2])) * np.select([depths < 3, depths < 6], [0, 1], 0.65)
    return strength * _prior(surface)[: len(grey), None], dip


def _prior(surface: Surface) -> Array:
    """Per row, how much a dip counts. Cervical burn-out lies low, where the crown has narrowed, but leaves no notch."""
    height = (np.arange(len(surface.sound)) - surface.top) / max(surface.neck - surface.top, 1)
    prior = np.interp(surface.sound - surface.sound.min(), [3, 7], [1, 0]) * np.interp(height, [0.76, 0.9], [1, 0.4])
    prior[surface.border - surface.sound > 5] = 1
    prior[: surface.top + 19] = prior[surface.neck + 1 :] = 0
    # The overlap at a contact makes a small dip of its own.
    return prior * (0.87 if surface.touching[surface.top + 15 : surface.neck].any() else 1)


def _between_enamel(grey: Array, row: int) -> bool:
    """Whether like tooth lies above and below. Beside a restoration one lip is far brighter, or neither is bright."""
    outer = grey[:, _OUTSIDE + 2 : _OUTSIDE + 9]
    above, below = outer[max(row - 35, 0) : row + 1].max(axis=0).mean(), outer[row : row + 35].max(axis=0).mean()
    return bool(max(above, below) > 0.68 and 0.45 * above < below < 1.3 * above)


def _follow_out(dip: Array, row: int, layer: int, region: Mask) -> NDArray[np.intp]:
    """Mark a dip from where it is strongest out towards the surface, and give the rows of its two lips."""
    run = _run(dip[:, layer], row)
    for outer in range(layer, _OUTSIDE + 2, -1):
        if dip[run, outer].max() < 0.3 * dip[row, layer]:
            break
        run = _run(dip[:, outer], run[dip[run, outer].argmax()])
        region[run, outer] = True
    else:
        region[run, _OUTSIDE:outer] = True
    return run[[0, -1]]


def _follow_in(grey: Array, behind: Array, row: int, layer: int, region: Mask) -> tuple[int, float]:
    """Mark a dip as far in as its front, the last place where the grey level steps up, and give that place."""
    rise = ndimage.gaussian_filter1d(np.gradient(grey, axis=1), 3, axis=0)
    step = rise - np.pad(rise[:, 7:], ((0, 0), (0, 7)), mode="edge").clip(0, None)
    noise = np.median(np.abs(np.diff(rise[max(row - 20, 0) : row + 15, 22:], 2, axis=1)))
    run = np.flatnonzero(region[:, layer])
    fronts, faint = [row], 0
    for inner in range(layer + 1, grey.shape[1]):
        within = run[(run >= row - 3) & (run <= row + 3 + 0.7 * inner)]
        if not len(within) or faint > 2:
            break
        fronts.append(within[step[within, inner].argmax()])
        # Teeth darken towards the neck, so the sound level here is the chord from above the lesion to below it.
        dip, near = np.zeros(len(grey)), np.s_[max(run[0] - 9, 0) : run[-1] + 13]
        ceiling = behind[near, inner] if inner > _SHELL else np.inf
        dip[near] = np.minimum(hull(grey[near, inner]), ceiling) - grey[near, inner]
        faint = faint + 1 if dip[within].max() < _FAINTEST_DIP else 0
        run = run if faint else _run(dip, within[dip[within].argmax()])
        region[run, inner] = True
    steps = step[fronts, layer + np.arange(len(fronts))].clip(0, None)
    sharp = np.flatnonzero(steps >= min(max(_FAINTEST_STEP, 0.1 * steps.max(), 8 * noise), steps.max()))[-1]
    front = steps[max(sharp - 4, 0) : sharp + 1].max()
    last = np.flatnonzero(steps[: sharp + 1] >= np.interp(front, [0.1, 0.22], [0.5, 0.9]) * front)[-1]
    region[:, layer + last + 1 :] = False
    # A faint front is the thin edge of a rounded lesion, whose tip lies a little beyond it.
    return fronts[last], layer + last + 2.2 * max(1 - front / 0.15, 0)


def _run(dip: Array, row: int) -> NDArray[np.intp]:
    """The rows around `row` in which one layer's dip has a third of its strength there."""
    runs, _ = ndimage.label(dip >= dip[row] / 3)
    return np.flatnonzero(runs == runs[row])
