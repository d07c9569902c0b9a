"""A labelled film as training example: its image, its target maps and its places of interest."""

from collections import defaultdict
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from dss_caries_cnn.outputs import POSITIONS, TOOTH_TYPES, Map
from dss_caries_cnn.regions import regions
from dss_training.caries_cnn.labels import LINES
from dss_training.films import Film, Label

TOOTH_SIZE = 72
"""Pixels to the square root of a typical tooth's area, in a panoramic example."""
FILM_SIDE = 288
"""An intra-oral example is a square of this side."""
CORE_DEPTH = 0.33
CORONAL_SHARE, CUT_CORONAL_SHARE, APEX_SHARE = 0.36, 0.45, 0.2
"""Shares of a tooth's length. More of a tooth is crown where the film cuts off its apex."""
PREDICTED_TEETH_WEIGHT = 0.4
TEACHER_SHARE = 0.5
SMALLEST_BOX = 7
FULL = 255
UNSURE_UPPER, UNSURE_LOWER = 100, 150
"""Where the values of teeth start whose number is in doubt."""
KINDS = {
    "caries": Map.CARIES,
    "restoration": Map.RESTORATION,
    "crown": Map.CROWN,
    "implant": Map.IMPLANT,
    "root_filling": Map.ROOT_FILLING,
    "apical_lesion": Map.APICAL_LESION,
}
DOUBTS = {"apical_doubt": Map.APICAL_LESION, "caries_doubt": Map.CARIES, "post": Map.ROOT_FILLING}
LOOKALIKES = ("normal_lucency", "instrument", "access_cavity")


@dataclass(frozen=True, eq=False)
class Tooth:
    value: int
    """Its value in the example's map of teeth."""
    crown: NDArray
    apex: NDArray | None
    upper: bool | None


@dataclass(eq=False)
class Example:
    image: NDArray[np.uint8]
    panoramic: bool
    teeth_map: NDArray
    targets: NDArray[np.uint8]
    """(y, x, map) for the maps before `Map.POSITION`, from 0 to `FULL`, at half the size of the image."""
    weights: NDArray[np.uint8]
    """The same shape: how far each target is known."""
    positions: NDArray[np.bool_]
    """For each value of `teeth_map`, the positions in its quadrant that the tooth may have."""
    teeth: list[Tooth] = field(default_factory=list)
    places: dict[str, list[NDArray]] = field(default_factory=lambda: defaultdict(list))
    """The (x, y) centres of each kind of label."""


def example(film: Film, pixels: NDArray, teeth: NDArray | None, shape: tuple[int, ...], predicted: bool) -> Example:
    """`teeth` is a map of the film's teeth at any scale, which a network `predicted` or someone drew."""
    image = cv2.resize(pixels, shape[::-1], interpolation=cv2.INTER_AREA)
    low, high = np.percentile(image, [0.5, 99.5])
    image = (FULL * np.clip((image - low) / max(high - low, 1e-6), 0, 1)).astype(np.uint8)
    teeth = np.zeros(shape, np.uint8) if teeth is None else teeth
    teeth_map = cv2.resize(teeth, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    targets, weights = np.zeros((2, Map.POSITION, *shape), np.uint8)
    zoom = np.divide(shape[::-1], film.shape[::-1])
    result = Example(image, film.panoramic, teeth_map, targets, weights, np.ones((256, POSITIONS), bool))
    _draw_findings(result, film, zoom)
    if teeth_map.any():
        _draw_teeth(result, film, zoom, round(FULL * (PREDICTED_TEETH_WEIGHT if predicted else 1)))
    elif jaw := film.notes & {"upper", "lower"}:
        targets[Map.UPPER], weights[Map.UPPER] = FULL * ("upper" in jaw), FULL // 4
    result.targets, result.weights = (np.dstack([_halved(part) for part in maps]) for maps in (targets, weights))
    return result


def distil(result: Example, chances: NDArray[np.uint8]) -> None:
    """Let another model's map of caries, over the whole film, temper the labels and stand in where there are none."""
    taught = cv2.resize(chances, result.targets.shape[1::-1], interpolation=cv2.INTER_AREA)
    labelled = (1 - TEACHER_SHARE) * result.weights[..., Map.CARIES]
    weight = labelled + TEACHER_SHARE * FULL
    blend = (labelled * result.targets[..., Map.CARIES] + TEACHER_SHARE * FULL * taught) / weight
    result.targets[..., Map.CARIES], result.weights[..., Map.CARIES] = blend.round(), weight.round()


def _halved(image: NDArray) -> NDArray:
    return cv2.resize(
        np.pad(image, [(0, side % 2) for side in image.shape], "edge"), None, None, 0.5, 0.5, cv2.INTER_AREA
    )


def _draw_findings(result: Example, film: Film, zoom: NDArray) -> None:
    targets, weights = result.targets, result.weights
    for kind in film.kinds & KINDS.keys():
        weights[KINDS[kind]] = FULL
    for label in film.labels:
        if label.kind in DOUBTS:
            weights[DOUBTS[label.kind]][_region(label, zoom, result, box=True)] = 0
    for label in film.labels:
        centre = np.reshape(label.box, (2, 2)).mean(0) * zoom
        if label.kind in LOOKALIKES:
            result.places["lookalike"].append(centre)
        if label.kind not in KINDS:
            continue
        region = _region(label, zoom, result)
        result.places[label.kind].append(centre)
        taught = {KINDS[label.kind]: True}
        if label.kind == "crown":
            taught[Map.RESTORATION] = True
        elif label.kind == "root_filling":
            taught[Map.SHORT] = "short" in label.notes
        elif label.deep is not None:
            taught[Map.DEEP] = label.deep
        for channel, value in taught.items():
            targets[channel][region], weights[channel][region] = FULL * value, FULL


def _region(label: Label, zoom: NDArray, result: Example, box: bool = False) -> NDArray[np.bool_]:
    """A box stands for the ellipse inside it, unless `box` is set."""
    drawn = np.zeros(result.image.shape, np.uint8)
    points = (np.reshape(label.points or label.box, (-1, 2)) * zoom).round().astype(np.int32)
    if label.kind in LINES:
        cv2.polylines(drawn, [points], False, 1, 7 if result.panoramic else 9)
    elif label.points:
        cv2.fillConvexPoly(drawn, cv2.convexHull(points), 1)  # a lesion takes in the tip of its root
    elif box:
        cv2.rectangle(drawn, points[0].tolist(), points[1].tolist(), 1, -1)
    else:
        size = np.maximum(points[1] - points[0], SMALLEST_BOX)
        cv2.ellipse(drawn, ((points.mean(0) - 0.5).tolist(), size.tolist(), 0), 1, -1)
    return drawn > 0


def _draw_teeth(result: Example, film: Film, zoom: NDArray, weight: int) -> None:
    targets, weights, teeth_map = result.targets, result.weights, result.teeth_map
    outlines = [] if film.mask else film.of("tooth")
    oriented = film.panoramic or bool(outlines)
    weights[: Map.CARIES if oriented else Map.CORONAL] = weight
    if film.panoramic:
        outlines = []
    cells = {int(teeth_map[region.rows[0], region.columns[0]]): region for region in regions(teeth_map)}
    for value in cells:
        rows, columns = cells[value].cells
        if targets[Map.IMPLANT, rows, columns].mean() > 0.3 * FULL:
            teeth_map[rows, columns] = 0
            continue
        if not oriented or len(rows) < SMALLEST_BOX**2:
            continue
        points, cut = np.column_stack([columns, rows]), False
        if outlines:
            notes, start = outlines[value - 1].notes, outlines[value - 1].points[0] * zoom
            upper = "upper" in film.notes if film.notes & {"upper", "lower"} else None
            upper = "upper" in notes if notes & {"upper", "lower"} else upper
            axis, cut = points.mean(0) - start, "apex_cut" in notes
            for name in notes & TOOTH_TYPES.keys():
                result.positions[value] = np.isin(range(POSITIONS), TOOTH_TYPES[name])
        else:
            quadrant, position = divmod(value, 10)
            upper = quadrant in (1, 2, 5, 6) or UNSURE_UPPER <= value < UNSURE_LOWER
            axis = _long_axis(points) * (-1 if upper else 1)
            if quadrant <= 4 and 1 <= position <= POSITIONS:
                result.positions[value] = np.arange(POSITIONS) == position - 1
        along = points @ axis
        along = (along - along.min()) / max(np.ptp(along), 1e-6)
        coronal, apical = along < (CUT_CORONAL_SHARE if cut else CORONAL_SHARE), along > 1 - APEX_SHARE
        targets[Map.CORONAL, rows, columns] = FULL * coronal
        targets[Map.APEX, rows, columns] = FULL * (apical & (not cut))
        if upper is not None:
            targets[Map.UPPER, rows, columns], weights[Map.UPPER, rows, columns] = FULL * upper, FULL
        if cut:
            weights[Map.SHORT, rows, columns] = 0
        if coronal.any() and apical.any():
            apex = None if cut else points[along > 0.96].mean(0)
            result.teeth.append(Tooth(value, points[coronal].mean(0), apex, upper))
    targets[Map.TOOTH], targets[Map.CORE] = FULL * (teeth_map > 0), FULL * cores(teeth_map)


def _long_axis(points: NDArray) -> NDArray:
    """The direction of a panoramic's tooth, pointing down the film. A squat tooth is taken to stand upright."""
    spreads, axes = np.linalg.eigh(np.cov(points.T))
    if spreads[1] < 1.5 * spreads[0] or abs(axes[1, 1]) < 0.4:
        return np.array([0.0, 1.0])
    return axes[:, 1] * np.sign(axes[1, 1])


def cores(teeth: NDArray) -> NDArray[np.float32]:
    """Each tooth of a label map without its rim, so that neighbours do not touch."""
    inner = np.zeros(teeth.shape, np.float32)
    for region in regions(teeth):
        (x0, y0), (x1, y1) = region.corners.astype(int)
        window = np.s_[max(y0 - 1, 0) : y1 + 1, max(x0 - 1, 0) : x1 + 1]
        tooth = teeth[window] == teeth[region.rows[0], region.columns[0]]
        depth = cv2.distanceTransform(tooth.astype(np.uint8), cv2.DIST_L2, 5)
        inner[window] += depth > CORE_DEPTH * depth.max()
    return inner
