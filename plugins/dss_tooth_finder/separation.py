"""From the network's outputs on one grid to separate teeth. Points are (z, y, x) millimetres in the scan."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special
from skimage.segmentation import watershed

from dss import Frame, TFLiteModel, from_cells, load_model, run_in_tiles
from dss_tooth_finder import model_file, outputs
from dss_tooth_finder.outputs import CELL, STEP

Image = NDArray[np.float32]
Vector = NDArray[np.floating]

_CELL_MM = STEP * CELL[0]
_OVERLAP_CELLS = 8
_SMALLEST_MM3 = 25
_NEAREST_NECK_MM = np.array([2.6, 3.2, 3.2, 5.0])
"""By type of tooth, how near another tooth's neck can be."""
_ALONG_AXIS = 0.4
"""Votes scatter more along a tooth than across it, so distances along it count for this much."""
_SURE_VOTE_MM = 1.8
_LOOSE_VOTE_MM, _STRAY_SHARE = 7.0, 0.1
_FAINT_WALL = 0.08
"""A canal's wall counts nearly in full from this slope of grey."""
_HEAVIER_END_WEIGHT = 8
METAL_GREY = 2.3
_SEED_SHARE = 0.15
"""A tooth grows from those of its pieces that have this share of the largest one's volume."""


@dataclass(frozen=True, eq=False)
class FoundTooth:
    voxels: NDArray[np.intp]
    """On the grid that was searched."""
    neck: Vector
    occlusal: Vector
    """A unit vector along the tooth."""
    types: Vector
    settings: Vector
    """The probabilities of `outputs.TYPES` and of `outputs.SETTINGS`."""
    sureness: float
    """The share of its voxels that the network is sure of."""


@dataclass(frozen=True, eq=False)
class Separation:
    frame: Frame
    image: Image
    body: Image
    """The probability of lying in any tooth."""
    teeth: list[FoundTooth]


def _predict(image: Image, mirror: tuple[int, ...]) -> tuple[Image, Image]:
    """The log odds of tooth for each voxel, and all outputs for each cell, from a look at the mirrored image."""
    cells = run_in_tiles(load_model(model_file(), TFLiteModel), np.flip(image, mirror), CELL, _OVERLAP_CELLS)
    for axis in mirror:
        for vector in (outputs.TO_NECK, outputs.OCCLUSAL):
            cells[vector.start + axis] *= -1
    return np.flip(from_cells(cells[outputs.BODY], CELL), mirror), np.flip(cells, tuple(axis + 1 for axis in mirror))


def separate(image: Image, frame: Frame, mirrors: tuple[tuple[int, ...], ...] = ((),)) -> Separation:
    """Each cell of a tooth votes for the place of its neck, and a tooth grows from the cells that agree."""
    odds, cells = (np.mean(part, axis=0) for part in zip(*(_predict(image, m) for m in mirrors), strict=True))
    body = special.expit(odds)
    solid = body.reshape([n for size in cells.shape[1:] for n in (size, CELL[0])]).mean(axis=(1, 3, 5)) > 0.5
    places, answers = np.argwhere(solid), cells[:, solid].T
    votes = (places + 0.25) * _CELL_MM + answers[:, outputs.TO_NECK] * outputs.UNIT_MM
    seeds = np.zeros(solid.shape, np.uint8)
    groups = _loose_roots(votes, answers) or _agreeing(votes, answers)
    for number, group in enumerate(groups, 1):
        seeds[tuple(places[group].T)] = number
    _drop_specks(seeds)
    seeds = seeds.repeat(CELL[0], 0).repeat(CELL[1], 1).repeat(CELL[2], 2)
    numbers = watershed(-odds, seeds, mask=body > 0.5)
    teeth = []
    for number, box in enumerate(ndimage.find_objects(numbers), 1):
        if box and (own := numbers[box] == number).sum() * STEP**3 >= _SMALLEST_MM3:
            if np.percentile(image[box][own], 40) > METAL_GREY:  # an implant
                continue
            group = groups[number - 1]
            occlusal = frame.steps / STEP @ _occlusal(own, image[box], answers[group, outputs.OCCLUSAL].mean(axis=0))
            teeth.append(
                FoundTooth(
                    voxels=np.argwhere(own) + [side.start for side in box],
                    neck=frame.place(np.median(votes[group], axis=0) / STEP),
                    occlusal=occlusal,
                    types=special.softmax(answers[group, outputs.TYPE], axis=1).mean(axis=0),
                    settings=special.softmax(answers[group, outputs.SETTING], axis=1).mean(axis=0),
                    sureness=float(np.mean(body[box][own] > 0.9)),
                )
            )
    return Separation(frame, image, body, teeth)


def _unit(vector: Vector) -> Vector:
    return vector / (np.linalg.norm(vector) + 1e-9)


def _occlusal(tooth: NDArray[np.bool_], image: Image, guess: Vector) -> Vector:
    """The direction that the tooth's surface and its canals' walls face least, in the sense of the crown.

    Unlike the direction of greatest length, this holds for splayed roots and for a tooth without its crown. The
    network's `guess` and the heavier end decide the sense.
    """
    surface = np.reshape(np.gradient(ndimage.gaussian_filter(np.pad(tooth, 3).astype(np.float32), 1.2)), (3, -1))
    inner = ndimage.binary_erosion(tooth, iterations=2)
    walls = np.array(np.gradient(np.pad(np.minimum(image, 1), 1, "edge")))[:, 1:-1, 1:-1, 1:-1][:, inner]
    walls /= np.hypot(np.linalg.norm(walls, axis=0), _FAINT_WALL)
    outer, canals = (normals @ normals.T / (np.square(normals).sum() + 1e-6) for normals in (surface, walls))
    axis = np.linalg.eigh(outer + canals / 2)[1][:, 0].astype(float)
    heights = np.argwhere(tooth) @ axis
    heavier = (heights.mean() - (heights.min() + heights.max()) / 2) / (np.ptp(heights) + 1)
    return np.copysign(1, axis @ guess + _HEAVIER_END_WEIGHT * heavier) * axis


def _loose_roots(votes: Vector, answers: Image) -> list[NDArray[np.intp]]:
    """One group for the roots of an extracted tooth whose crown was cut off, as they may no longer touch."""
    if not len(votes) or answers[:, outputs.SETTING].mean(axis=0).argmax() != outputs.SETTINGS.index("extracted"):
        return []
    crown = answers[:, outputs.PLACE][:, 2] > 0
    near = np.linalg.norm(votes - np.median(votes, axis=0), axis=1) < _LOOSE_VOTE_MM
    return [np.flatnonzero(near)] if crown.mean() < _STRAY_SHARE and near.mean() > 1 - _STRAY_SHARE else []


def _agreeing(votes: Vector, answers: Image) -> list[NDArray[np.intp]]:
    """For each place that many cells vote for, those cells. The most popular place is taken first."""
    if not len(votes):
        return []
    bins = tuple(np.rint((votes - votes.min(axis=0)) / _CELL_MM).astype(int).T)
    counts = np.zeros(np.max(bins, axis=1) + 1, np.float32)
    np.add.at(counts, bins, 1)
    support = ndimage.gaussian_filter(counts, 1, mode="constant")[bins]
    groups: list[NDArray[np.intp]] = []
    while support.max() > 0.5 and len(groups) < np.iinfo(np.uint8).max:
        near = np.linalg.norm(votes - votes[support.argmax()], axis=1) < _SURE_VOTE_MM
        mean = answers[near].mean(axis=0)
        axis, away = _unit(mean[outputs.OCCLUSAL]), votes - votes[near].mean(axis=0)
        distance = np.linalg.norm(away - (1 - _ALONG_AXIS) * np.outer(away @ axis, axis), axis=1)
        group = np.flatnonzero((distance < _SURE_VOTE_MM) & (support > 0))
        support[near | (distance < _NEAREST_NECK_MM[mean[outputs.TYPE].argmax()])] = 0
        if len(group) * _CELL_MM**3 >= _SMALLEST_MM3:
            groups.append(group)
    return groups


def _drop_specks(seeds: NDArray[np.uint8]) -> None:
    for number, box in enumerate(ndimage.find_objects(seeds), 1):
        pieces, _ = ndimage.label(seeds[box] == number)
        sizes = np.bincount(pieces.ravel())
        seeds[box][(pieces > 0) & (sizes < _SEED_SHARE * sizes[1:].max())[pieces]] = 0
