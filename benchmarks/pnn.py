"""The PNN's log densities beside scikit-learn's kernel density and plain NumPy."""

from functools import partial

import numpy as np
from sklearn.neighbors import KernelDensity

from benchmarks.measure import Row, seconds
from dss_fracture_pnn.pnn import PNN


def plain_numpy(classes, norms, sigma, queries):
    columns = []
    own = np.einsum("ij,ij->i", queries, queries)[:, None]
    for patterns, norm in zip(classes, norms, strict=True):
        exponents = (2 * (queries @ patterns.T) - own - norm) / sigma**2
        peak = exponents.max(axis=1)
        columns.append(peak + np.log(np.exp(exponents - peak[:, None]).mean(axis=1)))
    return np.stack(columns, axis=1)


def scikit_learn(densities, sigma, queries):
    normaliser = queries.shape[1] / 2 * np.log(np.pi * sigma**2)
    return np.stack([density.score_samples(queries) for density in densities], axis=1) + normaliser


def compare(stored: int, features: int, asked: int, sigma: float) -> list[Row]:
    rng = np.random.default_rng(0)
    patterns, queries = (rng.standard_normal((n, features), np.float32) for n in (stored, asked))
    labels = np.arange(stored) % 2 == 1
    classes = [patterns[~labels], patterns[labels]]
    # One leaf makes the tree exact, and is its fastest setting in this many dimensions.
    densities = [KernelDensity(bandwidth=sigma / 2**0.5, leaf_size=stored).fit(each) for each in classes]
    peers = {
        "scikit-learn": (partial(scikit_learn, densities, sigma, queries), 10),
        "NumPy": (partial(plain_numpy, classes, [(each**2).sum(axis=1) for each in classes], sigma, queries), 1),
    }
    ours = partial(PNN(patterns, labels, sigma), queries)
    for peer, _ in peers.values():
        assert np.allclose(ours()[0], peer(), rtol=1e-4, atol=1e-3)
    work = f"PNN, {stored} patterns of {features} features, {asked} queries"
    return [Row(work, seconds(ours, 20), name, seconds(peer), target) for name, (peer, target) in peers.items()]


def run() -> list[Row]:
    return [*compare(180, 8704, 60, sigma=10), *compare(4000, 16, 200, sigma=1.5)]
