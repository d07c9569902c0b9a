"""Drawing training tiles from examples, with the changes that make a few clinics' films look like many."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from dss_caries_cnn.outputs import CLOSE_UP, CLOSE_UP_TOOTH_SIZE, POSITIONS, STRIDE, TILE, Map, View
from dss_caries_cnn.pixels import standardize
from dss_training.augment import Pixels, add_film_marks, bend, degrade, expose, overlap, shade, superimpose, view, warp
from dss_training.caries_cnn.examples import FILM_SIDE, FULL, TOOTH_SIZE, Example, Tooth
from dss_training.caries_cnn.non_dental_images import non_dental_image
from dss_training.caries_cnn.paint import paint_apical_lesion, paint_caries

REACH = 290
"""How far from its centre a tile can reach, in an example's pixels."""
NEGATIVE_SHARE = 0.03
PAINTING_ATTEMPTS = 3
GHOST_SHARE, AIR_SHARE, OVERLAP_SHARE = 0.4, 0.25, 0.25
BENDS, BEND = 5, 2.0
"""A tile is bent at this many points a side, each by about this many pixels."""
SOUND = 0.1 * FULL
"""A tooth is sound if its target of caries stays below this."""

# Each source of tiles is (panoramic or not, kind of place), with its share of the draws.
CLOSE_UP_SHARES = {
    (True, "caries"): 0.42,
    (True, "painted caries"): 0.16,
    (True, "false caries"): 0.22,
    (True, "sound crown"): 0.12,
    (True, "restoration"): 0.08,
}
CROP_SHARES = {
    (True, "caries"): 0.16,
    (True, "painted caries"): 0.06,
    (True, "restoration"): 0.02,
    (True, "false caries"): 0.04,
    (True, "apical_lesion"): 0.04,
    (True, "false apical_lesion"): 0.02,
    (True, "painted apex"): 0.05,
    (True, "sound apex"): 0.04,
    (True, "root_filling"): 0.02,
    (True, "crown"): 0.01,
    (True, "implant"): 0.015,
    (True, "lookalike"): 0.02,
    (False, "caries"): 0.09,
    (False, "painted caries"): 0.04,
    (False, "false caries"): 0.03,
    (False, "sound crown"): 0.03,
    (False, "apical_lesion"): 0.07,
    (False, "false apical_lesion"): 0.02,
    (False, "painted apex"): 0.08,
    (False, "sound apex"): 0.08,
    (False, "lookalike"): 0.03,
    (False, "implant"): 0.005,
    (False, "simulated"): 0.02,
}
TILE_SHARES = {
    (False, "film"): 0.53,
    (False, "painted apex"): 0.05,
    (False, "simulated"): 0.02,
    (True, "caries"): 0.17,
    (True, "apical_lesion"): 0.04,
    (True, "sound crown"): 0.05,
    (True, "film"): 0.06,
    (False, "other"): 0.08,
}


class Framing(Enum):
    WHOLE = TILE, TILE_SHARES
    """An intra-oral film, or a third of an arch."""
    CROP = CLOSE_UP, CROP_SHARES
    """A part of that at the same scale, which spends the training time on the places that matter."""
    ENLARGED = CLOSE_UP, CLOSE_UP_SHARES
    """The close-up of a possible lesion on a panoramic."""


class Tile(NamedTuple):
    image: Pixels
    targets: Pixels
    weights: Pixels
    positions: NDArray[np.bool_]
    """(position, y, x): the positions that the tooth at each cell may have. All of them where that is unknown."""
    view: int
    negative: bool


@dataclass(frozen=True, eq=False)
class _Place:
    example: Example
    point: NDArray | None = None
    tooth: Tooth | None = None


class TileSampler:
    def __init__(self, real: Sequence[Example], simulated: Sequence[Example] = (), others: Sequence[Pixels] = ()):
        """`others` are images to decline, beside those that are drawn on the spot."""
        self._real, self._others = real, others
        self._places: dict[tuple[bool, str], list[_Place]] = {(False, "simulated"): [_Place(e) for e in simulated]}
        for example in real:
            for kind, place in _places(example):
                self._places.setdefault((example.panoramic, kind), []).append(place)

    def draw(self, rng: np.random.Generator, framing: Framing) -> Tile:
        _, shares = framing.value
        sources = [source for source in shares if self._places.get(source) or source[1] == "other"]
        if not sources:  # a clinic may have no panoramics
            return self.draw(rng, Framing.CROP)
        chances = np.array([shares[source] for source in sources])
        panoramic, kind = sources[rng.choice(len(sources), p=chances / chances.sum())]
        if kind == "other":
            return self._other(rng)
        places = self._places[panoramic, kind]
        place = places[rng.integers(len(places))]
        if panoramic and kind == "film":
            tile = _whole_panoramic(rng, place.example)
        else:
            ghost = self._real[int(rng.integers(len(self._real)))].image
            tile = _bent(rng, _cut(rng, place, kind, framing, ghost))
        if framing != Framing.ENLARGED and rng.random() < (0.3 if tile.view == View.PANORAMIC else NEGATIVE_SHARE):
            return _unlabelled(-tile.image, tile.view)._replace(negative=True)
        return tile

    def _other(self, rng: np.random.Generator) -> Tile:
        stored = self._others and rng.random() < 0.3
        image = self._others[int(rng.integers(len(self._others)))] if stored else non_dental_image(rng)
        image = expose(rng, cv2.resize(np.rot90(image, int(rng.integers(4))), (TILE, TILE)))
        tile = _unlabelled(standardize(add_film_marks(rng, image)[0]), View.OTHER)
        tile.weights[[Map.TOOTH, Map.CORE]] = 0.3
        return tile


def _places(example: Example) -> list[tuple[str, _Place]]:
    places = [("film", _Place(example))]
    places += [(kind, _Place(example, point)) for kind, points in example.places.items() for point in points]
    for tooth in example.teeth:
        mask = np.nonzero(example.teeth_map[::2, ::2] == tooth.value)
        targets, weights = example.targets[mask], example.weights[mask]
        if weights[:, Map.CARIES].all() and targets[:, Map.CARIES].max() < SOUND:
            places.append(("sound crown", _Place(example, tooth.crown)))
            if 4 * len(targets) > 0.35 * TOOTH_SIZE**2 and not targets[:, Map.RESTORATION].any():
                places.append(("painted caries", _Place(example, tooth.crown, tooth)))
        if tooth.apex is not None and weights[:, Map.APICAL_LESION].all() and not targets[:, Map.APICAL_LESION].any():
            # A filled root without a lesion is what keeps the network from taking the filling for the sign.
            times = 3 if targets[:, Map.ROOT_FILLING].any() else 1
            places += [
                (kind, _Place(example, 0.8 * tooth.apex + 0.2 * tooth.crown, tooth))
                for kind in ("sound apex", "painted apex")
            ] * times
    return places


def _unlabelled(image: Pixels, seen: int) -> Tile:
    cells = (image.shape[-1] // STRIDE,) * 2
    targets, weights = np.zeros((2, Map.POSITION, *cells), np.float32)
    return Tile(image, targets, weights, np.ones((POSITIONS, *cells), bool), seen, False)


def _whole_panoramic(rng: np.random.Generator, example: Example) -> Tile:
    """At least half of the film, squeezed into the tile."""
    height, width = np.multiply(example.image.shape, rng.uniform((0.6, 0.45), 1.1).clip(0, 1)).astype(int)
    top = int((example.image.shape[0] - height) * rng.uniform(0.4, 0.8))
    left = rng.integers(example.image.shape[1] - width + 1)
    part = cv2.resize(example.image[top : top + height, left : left + width], (TILE, TILE), None, 0, 0, cv2.INTER_AREA)
    image = np.rot90(part[:, :: rng.choice([-1, 1])], rng.choice(4, p=(0.7, 0.1, 0.1, 0.1))) / np.float32(FULL)
    return _unlabelled(standardize(expose(rng, image)), View.PANORAMIC)


def _bent(rng: np.random.Generator, tile: Tile) -> Tile:
    """Other shapes of tooth, so that the few real lesions are not learnt by heart."""
    shifts = rng.standard_normal((BENDS, BENDS, 2), np.float32) * BEND / tile.image.shape[-1]
    image, targets, weights, positions = (bend(maps, shifts) for maps in tile[:4])
    return tile._replace(image=image, targets=targets, weights=weights, positions=positions >= 0.25)


def _cut(rng: np.random.Generator, place: _Place, kind: str, framing: Framing, ghost: NDArray) -> Tile:
    example, size, (side, _) = place.example, np.array(place.example.image.shape[::-1]), framing.value
    if framing == Framing.ENLARGED:
        close, zoom = False, CLOSE_UP_TOOTH_SIZE / TOOTH_SIZE * np.exp(rng.uniform(-0.2, 0.45))
        aspect, turns = np.exp(rng.uniform(-0.08, 0.08)), rng.choice(4, p=(0.7, 0.05, 0.2, 0.05))
    elif example.panoramic:
        # Mostly as a panoramic is read; at times enlarged and turned, to stand in for an intra-oral film.
        close = rng.random() < 0.2
        zoom = rng.uniform(1, 1.5) if close else rng.uniform(0.68, 0.98)
        aspect = np.exp(rng.uniform(-0.15, 0.15) if close else rng.uniform(-0.05, 0.15))
        turns = rng.choice(4, p=(0.3, 0.15, 0.4, 0.15) if close else (0.9, 0, 0.1, 0))
    else:
        close, zoom = (
            True,
            TILE / FILM_SIDE * np.exp(rng.uniform(-0.25, 0.25) if side < TILE else rng.normal(0.03, 0.12)),
        )
        aspect, turns = np.exp(rng.uniform(-0.15, 0.15)), rng.choice(4, p=(0.42, 0.12, 0.34, 0.12))
    half = side / 2 / zoom
    centre = size / 2 + rng.normal(0, 0.1 * half, 2) if place.point is None else place.point
    centre = centre + (place.point is not None) * rng.uniform(-1, 1, 2) * half * (
        0.4 if framing == Framing.ENLARGED else 0.55
    )
    margin = np.minimum(0.8 * half, 0.45 * size)
    centre = np.clip(centre, margin, size - margin)

    corner = np.maximum(centre.astype(int) - REACH, 0)
    near = np.s_[corner[1] : corner[1] + 2 * REACH, corner[0] : corner[0] + 2 * REACH]
    image: NDArray = example.image[near] / np.float32(FULL)
    teeth = example.teeth_map[near]
    painted = _paint(rng, image, teeth, place.tooth, corner, kind) if place.tooth and "painted" in kind else None
    if rng.random() < OVERLAP_SHARE:
        image = overlap(rng, image, teeth, int(rng.integers(3, TOOTH_SIZE // 7)))

    shape, degrees = (side, side), 90 * turns + rng.normal(0, 12 if close else 6)
    matrix = view(rng, centre - corner, shape, zoom, degrees, rng.random() < 0.5)
    matrix = np.diag([aspect, 1 / aspect]) @ (matrix - [0, 0, side / 2]) + [0, 0, side / 2]
    inside = warp(np.ones_like(image), matrix, shape)
    image = warp(image, matrix, shape)
    if rng.random() < GHOST_SHARE:
        image = superimpose(rng, image, ghost)
    if example.panoramic and rng.random() < AIR_SHARE:
        image = shade(rng, image)
    image = degrade(rng, expose(rng, image)) * inside + (1 - inside) * (rng.random() < 0.2)
    if close:
        image, uncovered = add_film_marks(rng, image)
        inside *= uncovered
    visible = _cells(inside)
    targets, weights = (_target_cells(maps, matrix, corner, side) for maps in (example.targets, example.weights))
    if painted:
        lesion, taught = FULL * _cells(warp(painted[0].astype(np.float32), matrix, shape)), painted[1]
        for channel, value in taught.items():
            targets[channel] = np.maximum(targets[channel], lesion * value)
            weights[channel] = np.maximum(weights[channel], lesion)
    targets[Map.DEEP :] *= FULL / np.maximum(weights[Map.DEEP :], targets[Map.DEEP :]).clip(1)
    targets[Map.UPPER] = FULL * (targets[Map.UPPER] > FULL / 2)
    targets[: Map.DEEP] *= visible
    weights[Map.DEEP :] *= visible
    # Nothing is to be found outside the film, whatever was labelled inside it.
    weights[: Map.DEEP] = np.maximum(weights[: Map.DEEP], FULL * (visible < 0.1))
    values = warp(teeth, matrix, shape, labels=True)[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE] * (visible > 0.5)
    positions = example.positions[values].transpose(2, 0, 1)
    if framing == Framing.ENLARGED:  # it shows too little to tell the tooth by
        weights[Map.UPPER], positions[:] = 0, True
    return Tile(standardize(image.astype(np.float32)), targets / FULL, weights / FULL, positions, View.CLOSE, False)


def _cells(image: NDArray) -> Pixels:
    return cv2.resize(image.astype(np.float32), None, None, 1 / STRIDE, 1 / STRIDE, cv2.INTER_AREA)


def _target_cells(maps: NDArray, matrix: NDArray, corner: NDArray, side: int) -> NDArray:
    """Warp an example's half-size maps as `matrix` warps the part of its image that starts at `corner`."""
    halved = np.column_stack([matrix[:, :2], (matrix @ [*(0.5 - corner), 1] - 0.5) / 2])
    warped = warp(maps, halved, (side // 2, side // 2)).astype(np.float32)
    cells = side // STRIDE
    return warped.reshape(cells, STRIDE // 2, cells, STRIDE // 2, -1).mean((1, 3)).transpose(2, 0, 1)


def _paint(
    rng: np.random.Generator, image: Pixels, teeth: NDArray, tooth: Tooth, corner: NDArray, kind: str
) -> tuple[NDArray[np.bool_], dict[Map, bool]]:
    """Paint a lesion into `image`, which starts at `corner` of its example. Gives its mask and what it teaches."""
    mask, lesion = teeth == tooth.value, np.zeros(teeth.shape, bool)
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    margin = 10 if kind == "painted caries" else TOOTH_SIZE
    x0, y0 = max(x - margin, 0), max(y - margin, 0)
    near = np.s_[y0 : y + height + margin, x0 : x + width + margin]
    if kind == "painted caries" or tooth.apex is None:
        image[near], lesion[near], deep = paint_caries(rng, image[near], mask[near], tooth.crown - corner - (x0, y0))
        return lesion, {Map.CARIES: True} | ({} if deep is None else {Map.DEEP: deep})
    axis = (tooth.apex - tooth.crown) / max(float(np.hypot(*(tooth.apex - tooth.crown))), 1)
    apex, size = tooth.apex - corner - (x0, y0), min(mask.sum() ** 0.5, 1.3 * TOOTH_SIZE)
    for _ in range(PAINTING_ATTEMPTS):
        if not lesion.any():
            image[near], lesion[near] = paint_apical_lesion(rng, image[near], teeth[near] > 0, apex, axis, size)
    return lesion, {Map.APICAL_LESION: True}
