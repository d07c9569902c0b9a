"""Learning which directions of feature space the PNN should measure distance along."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

DIMENSIONS = 12
DECAY = 0.002
"""The penalty on the projection's size, which keeps the kernels wide."""


def learn_projection(features: NDArray, labels: NDArray[np.bool_], teeth: NDArray) -> NDArray[np.float64]:
    """The map, for standardised features, under which each pattern is best told from those of other teeth."""
    x = features.astype(np.float32)
    hidden = np.where(teeth[:, None] == teeth, np.float32(-1e4), np.float32(0))
    alike = (labels[:, None] == labels).astype(np.float32)
    start = np.random.default_rng(0).normal(0, 0.05, (x.shape[1], DIMENSIONS))
    start[:, 0] = 0.3 * (x[labels].mean(axis=0) - x[~labels].mean(axis=0))

    def loss(flat: NDArray) -> tuple[float, NDArray]:
        z = x @ flat.reshape(start.shape).astype(np.float32)
        kernels = 2 * z @ z.T - (z**2).sum(axis=1) + hidden
        kernels = np.exp((kernels - kernels.max(axis=1, keepdims=True)).clip(-40))
        kernels /= kernels.sum(axis=1, keepdims=True)
        right = np.einsum("ij,ij->i", kernels, alike)[:, None]
        pull = kernels * (alike - right) / (right + np.float32(0.02))
        slope = 2 * x.T @ (pull.sum(axis=0)[:, None] * z - pull @ z - pull.T @ z) / len(x)
        return float(-np.log(right + 0.02).mean() + DECAY * flat @ flat), slope.ravel() + 2 * DECAY * flat

    best = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxfun": 60, "maxiter": 50})
    return best.x.reshape(start.shape)
