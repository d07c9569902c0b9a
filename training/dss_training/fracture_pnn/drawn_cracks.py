"""Cracks drawn into the root-filled roots of real periapicals, and the model that is learnt from them.

The U-Net learns from the `train` split. The PNN is fitted on `val`, which the U-Net has not seen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy import ndimage
from scipy.spatial import KDTree

from dss import Finding, Host, InputError, Scan, Window, read_scan
from dss_fracture_pnn.film_network import SHAPE, lines_by_tooth, tooth_mask
from dss_fracture_pnn.lines import Floats, Vector
from dss_fracture_pnn.masks import Mask
from dss_training.caries_cnn.labels import with_added_labels
from dss_training.films import read_films
from dss_training.fracture_pnn.labelled_teeth import LabelledTooth

DRAWN_HELP = "FOLDER holds periapicals with outlined root fillings, beside which cracks are drawn."
PIXEL_MM = 0.068
"""About, for a sensor 35 mm wide."""
_WIDTHS_MM, _LENGTHS_MM = (0.12, 0.4), (3, 10)
CONTRASTS = (0.03, 0.16)
"""The darkening in the middle of a line, as a share of the film's range of greys."""
_FEWEST_PIXELS = 60
_REACH = 9
"""How many pixels from a line its shadow falls."""


@dataclass(frozen=True, eq=False)
class FilledRoot:
    tooth: Mask
    filling: Vector
    """Its (x, y) points from the orifice to the apex."""


@dataclass(frozen=True, eq=False)
class Periapical:
    pixels: Floats
    teeth: Mask
    roots: list[FilledRoot]
    group: str


def periapicals(folder: Path, split: str) -> list[Periapical]:
    """The split's periapicals whose teeth are outlined."""
    found = []
    for film in with_added_labels(read_films(folder)):
        if film.split == split and "periapical" in film.notes and "negative" not in film.notes and film.of("tooth"):
            pixels, zoom = read_scan(film.path).pixels, np.divide(SHAPE, film.shape)[::-1]
            masks = [tooth_mask(np.array(tooth.points) * zoom) for tooth in film.of("tooth")]
            roots = []
            for filling in (
                np.array(label.points) * zoom for label in film.of("root_filling") if len(label.points) > 1
            ):
                x, y = filling.mean(axis=0).astype(int).clip(0, SHAPE[0] - 1)
                roots += [FilledRoot(mask, filling) for mask in masks if mask[y, x]][:1]
            found.append(Periapical(Window.whole(pixels).cut(pixels, SHAPE), np.any(masks, axis=0), roots, film.group))
    if not any(film.roots for film in found):
        raise InputError(f"{folder}: its {split} split has no periapical whose teeth and root fillings are outlined")
    return found


def draw_crack(rng: Generator, pixels: Floats, root: FilledRoot) -> tuple[Floats, Floats] | None:
    """The film with a dark line beside the filling, and the line's map. None if the line missed the dentine."""
    travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(root.filling, axis=0), axis=1))]
    length = rng.uniform(*_LENGTHS_MM) / PIXEL_MM
    along = np.linspace(-length / 2, length / 2, int(2 * length))
    middle = rng.uniform(0.25, 0.8) * travelled[-1]
    spine = np.column_stack([np.interp(middle + along, travelled, axis) for axis in root.filling.T])
    heading = (root.filling[-1] - root.filling[0]) / max(travelled[-1], 1)
    spine += np.outer(middle + along - (middle + along).clip(0, travelled[-1]), heading)
    aside = rng.choice([-1, 1]) * rng.uniform(0.4, 1.8) / PIXEL_MM + rng.normal(0, 0.14) * along
    aside += rng.uniform(0, 2) * np.sin(along / rng.uniform(8, 30) + rng.uniform(0, 7))
    line = spine + np.outer(aside, heading[::-1] * (1, -1))

    y, x = np.nonzero(root.tooth)
    dentine, (left, top), (right, bottom) = np.median(pixels[y, x]), line.min(axis=0), line.max(axis=0)
    near = (x > left - _REACH) & (x < right + _REACH) & (y > top - _REACH) & (y < bottom + _REACH)
    y, x = y[near], x[near]
    away, nearest = KDTree(line).query(np.column_stack([x, y]), distance_upper_bound=_REACH)
    fading = np.r_[np.minimum((length / 2 - abs(along)) / 12, 1), 0]
    sigma = rng.uniform(*_WIDTHS_MM) / PIXEL_MM / 2.355
    low, high = np.percentile(pixels[::4, ::4], [5, 95])
    hidden = ((pixels[y, x] - dentine) / (0.2 * (high - low)) - 0.4).clip(0, 1)  # behind the filling or a post
    strength = fading[nearest] * (1 - hidden)
    truth, shadow = np.zeros((2, *pixels.shape), np.float32)
    truth[y, x] = np.exp(-((away / 1.6) ** 2) / 2) * (2 * strength).clip(0, 1)
    shadow[y, x] = np.exp(-((away / sigma) ** 2) / 2) * strength
    if (truth > 0.5).sum() < _FEWEST_PIXELS:
        return None
    contrast = np.exp(rng.uniform(*np.log(CONTRASTS))) * (high - low)
    return (pixels - contrast * ndimage.gaussian_filter(shadow, 0.5)).clip(0).astype(np.float32), truth


def labelled(films: list[Periapical], draws: int) -> Iterator[tuple[LabelledTooth, str]]:
    """Each root-filled tooth as it is and with `draws` cracks, with its group. The teeth are found as in use."""
    rng, host = np.random.default_rng(0), Host()
    for film in (film for film in films if film.roots):
        scan = Scan(film.pixels, "periapical")
        teeth = host.analyze(scan, only=["caries-cnn"]).teeth
        for root in {id(root.tooth): root for root in film.roots}.values():
            tooth = _matching(teeth, root.tooth)
            cracked = [drawn[0] for _ in range(4 * draws) if (drawn := draw_crack(rng, film.pixels, root))][:draws]
            for pixels in [film.pixels, *cracked]:
                lines = {"network": lines_by_tooth(replace(scan, pixels=pixels), [tooth])[tooth]} if tooth else {}
                yield LabelledTooth(pixels is not film.pixels, "periapical", lines), film.group


def _matching(teeth: Sequence[Finding], mask: Mask) -> Finding | None:
    shares = {tooth: tooth_mask(tooth.outline)[mask].mean() for tooth in teeth if len(tooth.outline) > 2}
    return max((tooth for tooth in shares if shares[tooth] > 0.3), key=shares.__getitem__, default=None)
