"""From a survey to the findings that the host takes."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss import Finding, Reading, Scan
from dss_caries_cnn.lesions import Spot, spots
from dss_caries_cnn.pixels import Window, sigmoid
from dss_caries_cnn.store import Calibration
from dss_caries_cnn.survey import REACH, Survey
from dss_caries_cnn.teeth import ARCH, extent, outline

OPERATING_POINT = 0.3
"""A calibrated detector's F1 is highest at a threshold of half that F1."""
SURE_NUMBER = 0.8
HEAT_WIDTH = 640


def report(survey: Survey, scan: Scan, calibration: Calibration, floor: float = OPERATING_POINT) -> Reading:
    chances = {
        spot: float(sigmoid(np.dot(calibration.lesion, survey.lesion_features(spot)))) for spot in survey.lesions
    }
    lesions = sorted((spot for spot in chances if chances[spot] >= floor), key=lambda spot: -chances[spot])
    # A cavity is part of its tooth, though little of the tooth may be left there.
    masks = {int(label): survey.teeth == label for label in np.unique(survey.teeth) if label}
    for lesion in lesions:
        if lesion.tooth and chances[lesion] >= OPERATING_POINT:
            masks[lesion.tooth] |= lesion.mask & np.isin(survey.teeth, (0, lesion.tooth))
    teeth = {label: _tooth(survey, scan, mask, _number(survey, label, scan.mirrored)) for label, mask in masks.items()}

    findings = list(teeth.values())
    for lesion in lesions:
        if lesion.tooth:
            mask, tooth = masks[lesion.tooth], teeth[lesion.tooth]
        else:  # a stump too small to have been separated
            mask = ndimage.binary_dilation(lesion.mask, iterations=REACH // 2)
            findings.append(tooth := replace(_tooth(survey, scan, mask, None), probability=chances[lesion]))
        deep = float(sigmoid(np.dot(calibration.deep, survey.depth_features(lesion))))
        details = {"deep": round(deep, 3)} | _depth(survey, scan, lesion, mask)
        box = locate_box(survey, scan, lesion.mask)
        findings.append(Finding("caries", chances[lesion], box, tooth.tooth, tooth, details=details))
    for spot in spots(survey.maps.restoration, survey.owners):
        if spot.peak >= 0.7 and spot.tooth:
            tooth = teeth[spot.tooth]
            findings.append(Finding("restoration", spot.peak, locate_box(survey, scan, spot.mask), tooth.tooth, tooth))
    whole = Window.whole(scan.pixels)
    shape = whole.shape(HEAT_WIDTH / max(scan.pixels.shape))
    heat = whole.seen_in(survey.window, survey.teeth.shape).cut(survey.maps.caries, shape)
    return Reading(findings, np.clip(heat, 0, 1))


def _number(survey: Survey, label: int, mirrored: bool) -> str | None:
    if survey.places is None or survey.places[label - 1].max() < SURE_NUMBER:
        return None
    jaw, place = divmod(int(survey.places[label - 1].argmax()), 16)
    return str(ARCH[16 * jaw + (15 - place if mirrored else place)])


def _tooth(survey: Survey, scan: Scan, mask: NDArray[np.bool_], number: str | None) -> Finding:
    points = np.clip(survey.window.locate(outline(mask), mask.shape), 0, scan.pixels.shape[::-1])
    chance = min(1.0, float(np.percentile(survey.maps.body[mask], 75)))
    polygon = [(x, y) for x, y in points.round(1).tolist()]
    return Finding("tooth", chance, locate_box(survey, scan, mask), number, outline=polygon)


def locate_box(survey: Survey, scan: Scan, mask: NDArray[np.bool_]) -> tuple[float, float, float, float]:
    box = extent(mask, survey.window)
    corners = [(box.x, box.y), (box.x + box.width, box.y + box.height)]
    x0, y0, x1, y1 = np.clip(corners, 0, scan.pixels.shape[::-1]).round(1).ravel().tolist()
    return x0, y0, x1, y1


def _depth(survey: Survey, scan: Scan, lesion: Spot, tooth: NDArray[np.bool_]) -> dict[str, float]:
    """How far the lesion reaches under the nearest surface of its tooth."""
    if scan.spacing is None:
        return {}
    steps = np.multiply(scan.spacing, (survey.window.height, survey.window.width)) / tooth.shape
    under = ndimage.distance_transform_edt(np.pad(tooth, 1), steps)[1:-1, 1:-1]
    return {"depth_mm": round(float(under[lesion.mask].max()), 1)}
