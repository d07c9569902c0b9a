"""Fitting, on the validation films, the step from the network's scores to probabilities."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

from dss import Abstain, read_scan
from dss_caries_cnn.findings import locate_box
from dss_caries_cnn.reader import Reader
from dss_caries_cnn.store import FILES, SHIPPED, Calibration, locate
from dss_training.films import Film
from dss_training.metrics import box_iou, match_boxes

Case = tuple[tuple[float, ...], bool]


def calibrate(films: Sequence[Film], models: Path, start: Calibration | None = None) -> Calibration:
    """Few films move the calibration little from `start`, by default the shipped one."""
    start = start or Calibration.load(SHIPPED / "calibration.json")
    reader = Reader(*(locate(name, models) for name in FILES))
    lesions: list[Case] = []
    depths: list[Case] = []
    for film in tqdm([film for film in films if "caries" in film.kinds], desc="calibration"):
        scan = read_scan(film.path)
        try:
            survey = reader.survey(scan)
        except Abstain:
            continue
        boxes = [locate_box(survey, scan, spot.mask) for spot in survey.lesions]
        marks = match_boxes(boxes, [spot.peak for spot in survey.lesions], film.boxes("caries"))
        truth = [label for label in film.labels if label.kind == "caries"]
        for spot, box, hit in zip(survey.lesions, boxes, marks.hits, strict=True):
            lesions.append((survey.lesion_features(spot), hit))
            if hit and (deep := truth[box_iou(box, film.boxes("caries")).argmax()].deep) is not None:
                depths.append((survey.depth_features(spot), deep))
    return replace(start, lesion=logistic(lesions, start.lesion), deep=logistic(depths, start.deep))


def logistic(cases: Sequence[Case], start: Sequence[float]) -> tuple[float, ...]:
    """Logistic regression whose prior is centred on `start`."""
    features = np.reshape([case[0] for case in cases], (-1, len(start)))
    signs = np.where([case[1] for case in cases], 1, -1)

    def cost(weights: np.ndarray) -> float:
        return np.logaddexp(0, -signs * (features @ weights)).sum() + ((weights - start) ** 2).sum()

    return tuple(minimize(cost, start).x.round(4).tolist())
