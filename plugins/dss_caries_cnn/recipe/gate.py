"""Training the gate: a small classifier and a distance, both on unchanged ImageNet features."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import torch
from sklearn.covariance import LedoitWolf
from sklearn.neural_network import MLPClassifier
from torch import Tensor, nn
from tqdm import tqdm

from dss import read_scan
from dss_caries_cnn.gate import VIEWS, thumbnail
from dss_caries_cnn.pixels import Window, resize
from dss_caries_cnn.recipe.strangers import cbct_slices, stranger
from dss_training.augment import Pixels, expose, view, warp
from dss_training.encoder import Encoder
from dss_training.films import Film

PANORAMIC, PERIAPICAL, BITEWING, OTHER, NEGATIVE = range(5)
MARGIN = 1.6
"""A strangeness of 1 is this many times the squared distance within which 99% of the training films lie."""


class Gate(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()

    def features(self, x: Tensor) -> Tensor:
        stages = self.encoder(x)[2:]
        return torch.cat([part for s in stages for part in (s.mean((2, 3)), s.abs().mean((2, 3)))], 1)

    def learn(self, features: np.ndarray, classes: np.ndarray) -> None:
        mean, spread = features.mean(0), features.std(0)
        scaled = (features - mean) / spread
        classifier = MLPClassifier((128,), alpha=1, max_iter=40, random_state=0).fit(scaled, classes)
        dental = classes < OTHER
        centres = np.stack([scaled[classes == view].mean(0) for view in range(len(VIEWS))])
        whitening = np.linalg.cholesky(LedoitWolf().fit(scaled[dental] - centres[classes[dental]]).precision_)
        distances = (((scaled[dental] - centres[classes[dental]]) @ whitening) ** 2).sum(1)
        whitening /= (MARGIN * np.percentile(distances, 99)) ** 0.5
        parts = {"mean": mean, "spread": spread, "whitening": whitening, "centres": centres @ whitening}
        parts |= zip(
            ("inner", "outer", "inner_bias", "outer_bias"), classifier.coefs_ + classifier.intercepts_, strict=True
        )
        for name, value in parts.items():
            self.register_buffer(name, torch.tensor(value, dtype=torch.float32))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        scaled = (self.features(x) - self.mean) / self.spread
        distances = ((scaled @ self.whitening)[:, None] - self.centres).square().sum(2)
        hidden = (scaled @ self.inner + self.inner_bias).relu()
        return (hidden @ self.outer + self.outer_bias).softmax(1), distances.amin(1)


def train_gate(real: Sequence[Film], simulated: Sequence[Film]) -> Gate:
    gate = Gate().eval()
    gate.encoder.pretrained()
    rng = np.random.default_rng(0)
    features, classes = [], []
    for image, kind in tqdm(examples(rng, real, simulated), desc="gate", mininterval=2):
        with torch.no_grad():
            features.append(gate.features(torch.from_numpy(thumbnail(image))[None])[0].numpy())
        classes.append(kind)
    gate.learn(np.array(features), np.array(classes))
    return gate


def examples(rng: np.random.Generator, real: Sequence[Film], simulated: Sequence[Film]) -> Iterator[tuple[Pixels, int]]:
    for film in (*real, *simulated):
        pixels = read_scan(film.path).pixels
        if film.panoramic:
            yield from _from_panoramic(rng, film, pixels)
            continue
        kind = BITEWING if film in simulated and film.path.name.startswith("bitewing") else PERIAPICAL
        small = resize(pixels, (224, 224))
        for _ in range(3 if film in simulated else 10):
            yield _vary(rng, _turn(rng, _reframe(rng, small, (0.95, 1.25), 8))), kind
        if film in real:
            yield 1 - _vary(rng, _turn(rng, small)), NEGATIVE
    for _ in range(70):
        yield from ((_vary(rng, _turn(rng, section)), OTHER) for section in cbct_slices(rng))
    for _ in range(1400):
        image = stranger(rng)
        yield _vary(rng, _turn(rng, image) if rng.random() < 0.4 else image), OTHER


def _from_panoramic(rng: np.random.Generator, film: Film, pixels: Pixels) -> Iterator[tuple[Pixels, int]]:
    """The film itself; cuts of it that stand in for intra-oral films; and the skull round the jaws."""
    small = resize(pixels, (240, 480))
    for _ in range(3):
        yield _vary(rng, _reframe(rng, small, (0.95, 1.45), 2)), PANORAMIC
    # Upside down, every tooth would get a wrong number; as a negative, fillings would look like lesions.
    wrong = _vary(rng, _reframe(rng, small, (0.95, 1.45), 2))
    yield (wrong[::-1], wrong[::-1], wrong.T, 1 - wrong)[rng.integers(4)], OTHER
    height, width = film.shape
    for x0, y0, x1, y1 in rng.permutation([label.box for label in film.labels])[:2]:
        # Crowns lie near the bite, which is lower in the middle of the film.
        side, x, y = rng.uniform(0.12, 0.17) * width, (x0 + x1) / 2, (y0 + y1) / 2
        kind = BITEWING if abs(x / width - 0.5) > 0.12 and rng.random() < 0.5 else PERIAPICAL
        y += (kind == PERIAPICAL) * rng.choice([-0.42, 0.5]) * 0.8 * side
        cut = Window(x, y, 0, 0).widened(side, 0.8 * side).cut(pixels, (180, 224))
        yield _vary(rng, _turn(rng, cut)), kind
    side = rng.uniform(0.3, 0.5) * height
    skull = Window(rng.choice([0, width - side]), rng.uniform(0, 0.1) * height, side, side)
    yield _vary(rng, _turn(rng, skull.cut(pixels, (224, 224)))), OTHER


def _reframe(rng: np.random.Generator, image: Pixels, zooms: tuple[float, float], degrees: float) -> Pixels:
    centre = np.array(image.shape[::-1]) * rng.normal((0.5, 0.53), 0.02)
    shape = image.shape[0], image.shape[1]
    return warp(image, view(rng, centre, shape, rng.uniform(*zooms), rng.normal(0, degrees), rng.random() < 0.5), shape)


def _turn(rng: np.random.Generator, image: Pixels) -> Pixels:
    return np.ascontiguousarray(np.rot90(image, int(rng.integers(4))))


def _vary(rng: np.random.Generator, image: Pixels) -> Pixels:
    """Another exposure, and at times a film's rounded corners or burnt-in lettering."""
    image = expose(rng, image) if rng.random() < 0.8 else image.copy()
    height, width = image.shape
    if rng.random() < 0.25:
        y, x = np.abs(np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j])
        power = rng.uniform(5, 14)
        image[x**power + y**power > rng.uniform(0.7, 1.1)] = rng.choice([0, 0, 1])
    if rng.random() < 0.3:
        letters = (image * 0).astype(np.uint8)
        for _ in range(rng.integers(1, 4)):
            place = int(rng.integers(width - 30)), int(rng.choice([12, 24, height - 16, height - 4]))
            cv2.putText(letters, f"R {rng.integers(10**7)}", place, 0, rng.uniform(0.25, 0.5), 255)
        image = np.maximum(image, letters / np.float32(255))
    return image
