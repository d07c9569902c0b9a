"""Building a model from teeth that are labelled only as a whole.

Every line in an intact tooth is harmless, so the most crack-like of them become that class's patterns. In a fractured
tooth the most crack-like sheet is taken to be the crack. A first model then picks both again.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from dss_fracture_pnn.lines import Lines, Vector
from dss_fracture_pnn.masks import Mask
from dss_fracture_pnn.model import Model
from dss_fracture_pnn.pnn import PNN
from dss_fracture_pnn.recipes import Recipe
from dss_training.fracture_pnn.metric import learn_projection

SIGMAS = np.arange(1, 21) / 20
FOLDS = 3
SAMPLE = 2500
"""The most patterns that the projection and sigma are chosen on; the work grows as their square."""
MARGIN = 1.2
"""How much stranger than nearly all the training teeth a tooth may be."""


def fit(teeth: Sequence[Lines], fractured: Mask, recipe: Recipe, sigma: float | None = None) -> tuple[Model, Vector]:
    """A calibrated model, and each tooth's score from a model that was built without it."""
    whole, middle, strangeness = np.empty(len(teeth)), np.empty((len(teeth), 3)), np.empty(len(teeth))
    by_class = np.lexsort([np.random.default_rng(0).random(len(teeth)), fractured])
    for unseen in (by_class[fold::FOLDS] for fold in range(FOLDS)):
        known = np.setdiff1d(by_class, unseen)
        model = _build([teeth[i] for i in known], fractured[known], recipe, sigma)
        for i in unseen:
            scores = model.scores(teeth[i])
            whole[i], strangeness[i] = teeth[i].best_sheet(scores)[0], model.strangeness(teeth[i])
            sections = np.percentile(teeth[i].sections, [40, 50, 60], method="nearest")
            middle[i] = [scores[teeth[i].sections == section].max() for section in sections]
    calibration = np.array([_platt(middle.ravel(), fractured.repeat(3)), _platt(whole, fractured)])
    # In the network's few features, the rare teeth are those with the plainest cracks.
    limit = MARGIN * float(np.percentile(strangeness, 100 if recipe == Recipe.NETWORK else 99))
    return replace(_build(teeth, fractured, recipe, sigma), calibration=calibration, limit=limit), whole


def choose_sigma(patterns: NDArray, labels: Mask, owners: NDArray) -> float:
    """The sigma under which patterns are best predicted from those of the other teeth."""
    hidden = owners[:, None] == owners

    def loss(sigma: float) -> float:
        densities, _ = PNN(patterns, labels, sigma)(patterns, hidden)
        return np.logaddexp(0, np.where(labels, -1, 1) * (densities[:, 1] - densities[:, 0])).mean()

    return float(min(SIGMAS, key=loss))


def _build(teeth: Sequence[Lines], fractured: Mask, recipe: Recipe, sigma: float | None) -> Model:
    rng = np.random.default_rng(0)
    harmless = [set(rng.choice(len(tooth.features), 2)) for tooth in teeth]
    scores = [tooth.features[:, 0] for tooth in teeth]
    for last in (False, True) if recipe != Recipe.PAPER else (True,):
        picks = []
        for tooth, score, cracked, kept in zip(teeth, scores, fractured, harmless, strict=True):
            sheet = tooth.best_sheet(score)[1]
            kept.update(np.argsort(-score)[:4], sheet[::3])
            picks.append(tooth.features[sheet[:8] if cracked else sorted(kept)])
        owners = np.repeat(np.arange(len(teeth)), [len(pick) for pick in picks])
        model = _store(np.concatenate(picks), fractured[owners], owners, recipe, sigma if last else 0.5)
        if not last:
            scores = [model.scores(tooth, owners == i) for i, tooth in enumerate(teeth)]
    return model


def _store(features: Vector, labels: Mask, owners: NDArray, recipe: Recipe, sigma: float | None) -> Model:
    some = np.random.default_rng(0).permutation(len(features))[:SAMPLE]
    centre, scale, projection = features.mean(axis=0), np.ones(features.shape[1]), np.eye(features.shape[1])
    if recipe != Recipe.PAPER:
        scale = features.std(axis=0) + 0.01
        # The projection suits a sigma of 1; halved, it suits the middle of SIGMAS.
        projection = learn_projection((features[some] - centre) / scale, labels[some], owners[some]) / 2
    patterns = ((features - centre) / scale).astype(np.float16)
    sigma = sigma or choose_sigma(patterns[some] @ projection, labels[some], owners[some])
    return Model(recipe.value, False, centre, scale, patterns, labels, projection, sigma, np.eye(2)[[0, 0]], np.inf)


def _platt(scores: Vector, fractured: Mask) -> tuple[float, float]:
    """Platt's scaling, for equal odds beforehand. Scores that point the wrong way say nothing."""
    spread = scores.std() / np.sqrt(3) + 1e-9  # Wider scores feel the penalty less.
    signs, weights = np.where(fractured, 1, -1), 0.5 / np.where(fractured, fractured.mean(), 1 - fractured.mean())

    def cost(line: Vector) -> float:
        return weights @ np.logaddexp(0, -signs * (line[0] * scores / spread + line[1])) + line[0] ** 2 / 2

    slope, intercept = minimize(cost, np.zeros(2)).x
    return (slope / spread, intercept) if slope > 0 else (0.0, 0.0)
