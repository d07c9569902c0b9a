"""Training the network that separates and numbers the teeth of a panoramic."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from dss import read_scan
from dss_caries_cnn.findings import SURE_NUMBER
from dss_caries_cnn.pixels import Window, resize, standardize, stretch
from dss_caries_cnn.recipe.labels import labelled_teeth
from dss_caries_cnn.recipe.networks import map_losses
from dss_caries_cnn.teeth import ARCH, SHAPE, Network, find_teeth
from dss_training.augment import expose, view, warp
from dss_training.films import Film

BATCH = 4
WIDTH = 720
UNNUMBERED = -100

Mouth = tuple[NDArray, NDArray, NDArray]
"""An image, the bodies and cores of its teeth, and their numbers."""


def cores(teeth: NDArray) -> NDArray[np.float32]:
    """Each tooth of a label map without its rim, so that neighbours do not touch."""
    inner = np.zeros(teeth.shape, np.float32)
    for label in np.unique(teeth[teeth > 0]):
        tooth = (teeth == label).astype(np.uint8)
        x, y, width, height = cv2.boundingRect(tooth)
        window = np.s_[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
        depth = cv2.distanceTransform(tooth[window], cv2.DIST_L2, 5)
        inner[window] += depth > 0.33 * depth.max()
    return inner


def objective(network: nn.Module, *pools: Sequence[Mouth]) -> Callable[[np.random.Generator], Tensor]:
    """Each pool fills an equal part of a batch."""

    def loss(rng: np.random.Generator) -> Tensor:
        batch = [_sample(rng, *pool[i]) for pool in pools for i in rng.integers(len(pool), size=BATCH // len(pools))]
        images, targets, places = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
        maps, classes = network(images)
        numbering = nn.functional.cross_entropy(classes, places, ignore_index=UNNUMBERED, label_smoothing=0.02)
        return map_losses(maps, targets, torch.ones_like(targets)).sum() + 0.7 * numbering

    return loss


def mouth(film: Film, teacher: Network | None = None) -> Mouth:
    """With the film's own mask, or the teeth that `teacher` finds. Those that it is unsure of stay unnumbered."""
    pixels = read_scan(film.path).pixels
    shape = round(WIDTH * pixels.shape[0] / pixels.shape[1]), WIDTH
    if teacher is None:
        teeth = np.asarray(labelled_teeth(film))
    else:
        found = find_teeth(teacher, pixels)
        sure, numbers = found.places.max(1) >= SURE_NUMBER, np.take(ARCH, found.places.argmax(1))
        names = np.r_[0, np.where(sure, numbers, 100 + np.arange(len(sure)))]
        seen = Window.whole(pixels).seen_in(found.window, SHAPE)
        teeth = seen.cut(names[found.labels], shape, labels=True).astype(np.uint8)
    maps = np.dstack([resize(teeth > 0, shape), resize(cores(teeth), shape)])
    return stretch(resize(pixels, shape)), maps, cv2.resize(teeth, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def _sample(rng: np.random.Generator, image: NDArray, maps: NDArray, teeth: NDArray) -> tuple[NDArray, ...]:
    """Mostly the arch filling the frame, sometimes the whole film: the two passes of inference."""
    x, y, width, height = cv2.boundingRect(teeth)
    centre = np.array([(x + width / 2 + WIDTH / 2) / 2, y + height / 2]) + rng.normal(0, (18, 12))
    zoom = rng.uniform(0.5, 0.75) if rng.random() < 0.2 else rng.uniform(0.75, 1.08)
    mirror = rng.random() < 0.5
    matrix = view(rng, centre, SHAPE, zoom, rng.normal(0, 4), mirror)
    # Bending the arch imitates another tilt of the head; the ripple, other widths of tooth.
    rows, columns = np.indices(SHAPE, np.float32)
    across = columns / SHAPE[1] * 2 - 1
    rows += rng.normal(0, 14) * (across**2 - 0.25)
    columns += rng.normal(0, 4) * np.sin(across * rng.uniform(3, 8) + rng.uniform(0, 6.3))
    image = expose(rng, cv2.remap(warp(image, matrix, SHAPE), columns, rows, cv2.INTER_LINEAR))
    maps = cv2.remap(warp(maps, matrix, SHAPE), columns, rows, cv2.INTER_LINEAR)
    teeth = cv2.remap(warp(teeth, matrix, SHAPE, labels=True), columns, rows, cv2.INTER_NEAREST)
    places = np.full(256, UNNUMBERED)
    places[list(ARCH)] = np.arange(32).reshape(2, 16)[:, :: -1 if mirror else 1].ravel()
    halved = cv2.resize(maps, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return standardize(image), halved.transpose(2, 0, 1), places[teeth[2::4, 2::4]]
