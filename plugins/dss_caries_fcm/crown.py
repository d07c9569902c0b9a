"""One crown, upright and at a standard size, and the border of each of its proximal surfaces."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dss_caries_fcm.clusters import normalise
from dss_caries_fcm.layout import SOLID, Slot, brim
from dss_caries_fcm.view import Array, Mask, View, placement

WIDTH = 100
"""A crown's width in its own view, so that lengths there are percentages of it."""
_SHAPE = (165, 141)
TOP, MIDDLE = 12, 70
_NARROWEST = 12
_EDGE = 0.25
_STIFFNESS = 8000


@dataclass(frozen=True, eq=False)
class Surface:
    """A proximal surface, facing left in `view`."""

    view: View
    border: Array
    """Per row, the column where the tooth starts."""
    sound: Array
    """The same with its notches bridged."""
    top: int
    neck: int
    """The row where the crown has narrowed towards the root."""
    bottom: int
    """The last row in which the border can be followed."""
    touching: Mask
    """Per row, whether the next tooth hides the border."""
    whole: bool
    """Whether it lies on the film."""


@dataclass(frozen=True, eq=False)
class Crown:
    view: View
    mask: Mask
    surfaces: tuple[Surface, Surface]
    brightness: float
    """Of its upper half, where the film's teeth are 1."""

    @property
    def whole(self) -> bool:
        return all(surface.whole for surface in self.surfaces)

    @property
    def width(self) -> float:
        """In the film's pixels."""
        return float(self.widths().max() * np.linalg.norm(self.view.matrix[:2, 1]))

    def widths(self) -> Array:
        """Per row of its view, from the cusps to the neck."""
        first, second = self.surfaces
        return (_SHAPE[1] - 1 - first.sound - second.sound)[first.top : max(first.neck, second.neck) + 1]

    def outline(self) -> Array:
        """Its border on the film, as (row, column)."""
        sides = []
        for surface in self.surfaces:
            rows = np.linspace(surface.top, surface.bottom, 24).round().astype(int)
            sides.append(surface.view.to_film(np.column_stack([rows, surface.sound[rows]])))
        return np.vstack([sides[0][::-1], sides[1]])


def trace_crown(film: View, slot: Slot) -> Crown | None:
    """Cluster the tooth in a slot and trace its sides; None if nothing there has the shape of a crown."""
    rows, columns = np.nonzero(slot.mask)
    width, height = np.ptp(columns) + 1.5, np.ptp(rows) + 1
    if width < _NARROWEST or not 0.4 < height / width < 3:
        return None
    width = max(width, 0.5 * height)
    to_jaw = np.linalg.inv(film.matrix) @ slot.jaw.matrix
    lean = _lean(slot.mask)
    centre = np.array([rows.mean(), (columns.min() + columns.max()) / 2])
    target = np.array([TOP + (rows.mean() - rows.min()) * WIDTH / width, MIDDLE])
    place = placement(lean, width / WIDTH, centre, target)
    view = film.resample(to_jaw @ place, _SHAPE)
    row, column = np.tensordot(place[:2, :2], np.indices(_SHAPE), 1) + place[:2, 2, None, None]
    left, right = (np.interp(row, np.arange(len(line)), line) for line in (slot.left, slot.right))
    own = (column > left) & (column < right)
    above_bone = row < rows.max() + 0.5

    pixels = _levels(view, above_bone)
    as_found, view = view.pixels, View(pixels, view.matrix)
    parts, count = ndimage.label(ndimage.binary_opening((pixels > _EDGE) & own, np.ones((3, 3))))
    if not count:
        return None
    mask = parts == 1 + np.bincount(parts[above_bone], minlength=count + 1)[1:].argmax()
    clear = (pixels[: TOP + round(0.3 * WIDTH)] < SOLID) & (mask.cumsum(axis=0) == 0)[: TOP + round(0.3 * WIDTH)]
    if clear.any(axis=0)[mask.any(axis=0)].mean() < 0.55:
        return None
    mask &= row < rows.max() + 0.08 * width
    first, second = _surface(view, mask, own), _surface(view.flip(1), mask[:, ::-1], own[:, ::-1])
    if not first or not second:
        return None
    upper = np.s_[: first.top + WIDTH // 2]
    return Crown(view, mask, (first, second), float(as_found[upper][mask[upper]].clip(0, 1.3).mean()))


def _levels(view: View, above_bone: Mask) -> Array:
    """The view with this tooth's own background at 0 and its substance at 1, and any metal left out of account."""
    sample = np.where(above_bone, np.minimum(view.pixels, 1.6), np.nan)
    scaled, contrast = normalise(sample)
    return (view.pixels - np.nanmin(sample - scaled * contrast)) / max(contrast, 0.3)


def _lean(mask: Mask) -> float:
    """The angle of the line that runs midway between a tooth's sides. A median, so that a notch does not turn it."""
    rows = np.flatnonzero(mask.any(axis=1))
    left, right = (brim(-side[rows].argmax(axis=1))[len(rows) // 5 :] for side in (mask, mask[:, ::-1]))
    middles = (right - left) / 2
    first, second = np.triu_indices(len(middles), max(len(middles) // 3, 1))
    slopes = (middles[second] - middles[first]) / (second - first)
    return float(np.arctan(np.median(slopes)).clip(-0.5, 0.5))


def _surface(view: View, mask: Mask, own: Mask) -> Surface | None:
    if not mask.any():
        return None
    rows, start = np.arange(len(mask)), mask.argmax(axis=1)
    present = mask.any(axis=1)
    top, last = np.flatnonzero(present)[[0, -1]]
    outer, inner = view.pixels[rows, start - 1], view.pixels[rows, start]
    free = (outer <= _EDGE) & (start > 0)
    border = start - np.where(free, (inner - _EDGE) / np.maximum(inner - outer, 1e-6), 0.5).clip(0, 1)
    # Bone begins where the background beside the tooth ends for good.
    last = min(last, TOP + round(1.4 * WIDTH))
    beside = np.flatnonzero((free & own[rows, start - 1] & present)[: last + 1])
    whole = np.isnan(outer[top : top + round(0.7 * WIDTH)]).sum() < 0.1 * WIDTH
    bottom = beside[-1] if whole and len(beside) else last
    bottom = top + _before_bone(border[top : bottom + 1])
    if bottom - top < 0.4 * WIDTH:
        return None
    reach = -border[top : bottom + 1]
    filled = np.minimum(ndimage.grey_closing(reach, round(0.55 * WIDTH), mode="nearest"), brim(reach))
    neck = _neck(reach, filled)
    touching = ndimage.binary_dilation(~(free & own[rows, start - 2]) & present, iterations=3)
    filled[: neck + 1] = _smooth(reach[: neck + 1], touching[top : top + neck + 1])
    sound = np.pad(-filled, (top, len(mask) - 1 - bottom), mode="edge")
    return Surface(view, border, sound, int(top), int(top + neck), int(bottom), touching, bool(whole))


def _neck(reach: Array, filled: Array) -> int:
    """Where the border, its notches `filled`, has drawn in; a notch that starts there still belongs to the crown."""
    narrowed = np.flatnonzero(filled < np.maximum.accumulate(filled) - 0.075 * WIDTH)
    if not len(narrowed):
        return len(reach) - 1
    neck, notch = narrowed[0], filled - reach
    deepest = neck + notch[neck : neck + 8].argmax()
    if notch[deepest] > 0.04 * WIDTH:
        neck = deepest + np.argmax(notch[deepest:] < 0.3) + 3
    return int(min(neck, len(reach) - 1))


def _smooth(reach: Array, touching: Mask) -> Array:
    """A smooth curve through the rows that show the true border, carried across notches and contacts."""
    reach = ndimage.gaussian_filter1d(reach, 1, mode="nearest")
    outermost = hull(reach)
    first = int(np.argmax(np.diff(outermost, append=-np.inf) < 1.2))
    trusted = (hull(reach - 4 * touching) - reach < 1) & ~touching
    weights, targets = np.where(trusted, 1, 0.01)[first:], np.where(trusted, reach, outermost)[first:]
    third = np.diff(np.eye(len(weights)), 3, axis=0)
    curve = np.linalg.solve(np.diag(weights) + _STIFFNESS * third.T @ third, weights * targets)
    return np.concatenate([outermost[:first], np.minimum(curve, outermost[first:] + 1.5)])


def _before_bone(border: Array) -> int:
    """The last row before the border runs out along the crest of the bone."""
    tail = border[-round(0.2 * WIDTH) :]
    return len(border) - len(tail) + int(np.flatnonzero(tail > tail.max() - 0.7)[-1])


def hull(values: Array) -> Array:
    """The least concave curve on or above the values."""
    kept: list[int] = []
    y = values.tolist()
    for i, value in enumerate(y):
        while len(kept) > 1 and (y[kept[-1]] - y[kept[-2]]) * (i - kept[-2]) <= (value - y[kept[-2]]) * (
            kept[-1] - kept[-2]
        ):
            kept.pop()
        kept.append(i)
    return np.interp(np.arange(len(y)), kept, values[kept])
