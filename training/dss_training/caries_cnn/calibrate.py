"""Fitting, on the validation films, the step from the network's scores to probabilities."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

from dss import Abstain, read_scan
from dss_caries_cnn import film as plugin
from dss_caries_cnn.lesions import Lesion
from dss_caries_cnn.pixels import Network
from dss_caries_cnn.reader import read_films
from dss_caries_cnn.store import Calibration
from dss_training.caries_cnn.labels import match_marks
from dss_training.films import Film
from dss_training.metrics import box_iou

Case = tuple[tuple[float, ...], bool]


def candidates(
    films: Sequence[Film], purpose: str, network: Network | None = None
) -> Iterator[tuple[Film, str, plugin.Film, Lesion, bool]]:
    """Each lesion that the models in use see, however faintly, with its film and kind, and whether it is labelled."""
    for film in tqdm(films, desc=purpose, disable=None):
        try:
            seen = read_films(read_scan(film.path), network)[0]
        except Abstain:
            continue
        for kind, lesions in (("caries", seen.caries), ("apical_lesion", seen.apical_lesions)):
            if kind in film.kinds:
                boxes, scores = [seen.box_of(each.region) for each in lesions], [each.score for each in lesions]
                marks, counted = match_marks(film, kind, boxes, scores)
                for index, hit in zip(np.flatnonzero(counted), marks.hits.tolist(), strict=True):
                    yield film, kind, seen, lesions[index], hit


def calibrate(films: Sequence[Film], start: Calibration) -> Calibration:
    """For the models in use. Few films move the calibration little from `start`."""
    cases: dict[str, list[Case]] = {"caries": [], "deep": [], "apical_lesion": []}
    for film, kind, seen, lesion, hit in candidates(films, "calibration"):
        cases[kind].append((seen.lesion_features(lesion), hit))
        if hit and kind == "caries":
            label = film.of(kind)[box_iou(seen.box_of(lesion.region), film.boxes(kind)).argmax()]
            if label.deep is not None:
                cases["deep"].append((seen.depth_features(lesion), label.deep))
    return Calibration(
        lesion=logistic(cases["caries"], start.lesion),
        deep=logistic(cases["deep"], start.deep),
        apical_lesion=logistic(cases["apical_lesion"], start.apical_lesion),
    )


def logistic(cases: Sequence[Case], start: Sequence[float]) -> tuple[float, ...]:
    """Logistic regression whose prior is centred on `start`."""
    features = np.reshape([case[0] for case in cases], (-1, len(start)))
    signs = np.where([case[1] for case in cases], 1, -1)

    def cost(weights: np.ndarray) -> float:
        return np.logaddexp(0, -signs * (features @ weights)).sum() + ((weights - start) ** 2).sum()

    return tuple(minimize(cost, start).x.round(4).tolist())
