"""Training the U-Net that marks crack-like lines on a periapical."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from scipy import ndimage
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from dss_fracture_pnn.film_network import SHAPE, network_input, standard_greys
from dss_training.cbct.unet2d import UNet
from dss_training.cbct.unet3d import Muon
from dss_training.export import export_tflite
from dss_training.fit import fit
from dss_training.fracture_pnn.drawn_cracks import Periapical, draw_crack

STEPS = 1500
_CROP, _FILMS = 96, 4
_CROPS, _ON_CRACK = 4, 2
"""From each film in a batch, and how many of these show its crack."""


class LineNetwork(UNet):
    def __init__(self) -> None:
        super().__init__(2, 1, (16, 32, 40))

    def forward(self, x: Tensor) -> Tensor:
        return self.out(self.features(x)[1])


def _crops(rng: Generator, film: Periapical) -> list[np.ndarray]:
    """The input, the truth and the teeth, round a drawn crack and at other places in the teeth."""
    pixels, truth = film.pixels, np.zeros(SHAPE, np.float32)
    if film.roots and (drawn := draw_crack(rng, pixels, film.roots[rng.integers(len(film.roots))])):
        pixels, truth = drawn
    layers, crops = [standard_greys(pixels), truth, film.teeth.view(np.uint8)], []
    on_crack, in_teeth = (2 * np.argwhere(mask[::2, ::2]) for mask in (truth > 0.5, film.teeth))
    for index in range(_CROPS):
        angle = rng.normal(0, 0.25) + np.pi / 2 * rng.integers(4)
        steps = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        steps *= rng.uniform(0.8, 1.25, 2) * [1, rng.choice([-1, 1])]
        centre = rng.choice(on_crack if index < _ON_CRACK and len(on_crack) else in_teeth) + rng.normal(0, 12, 2)
        corner = centre - steps.sum(axis=1) * _CROP / 2
        grey, *known = (ndimage.affine_transform(each, steps, corner, (_CROP,) * 2, np.float32, 1) for each in layers)
        grey = grey * rng.uniform(0.8, 1.25) + rng.normal(rng.normal(0, 0.08), rng.uniform(0, 0.02), grey.shape)
        crops.append(np.stack([*network_input(grey.astype(np.float32)), *known], dtype=np.float32))
    return crops


def _loss(network: nn.Module, films: list[Periapical], rng: Generator) -> Tensor:
    batch = torch.from_numpy(
        np.array([crop for i in rng.integers(len(films), size=_FILMS) for crop in _crops(rng, films[i])])
    )
    odds = network(batch[:, :2].contiguous(memory_format=torch.channels_last))[:, 0]
    truth, teeth = batch[:, 2], batch[:, 3]
    found = odds.sigmoid() * teeth
    dice = ((found - truth) ** 2).sum() / ((found**2 + truth**2).sum() + 100)
    return 20 * binary_cross_entropy_with_logits(odds, truth, teeth) + dice


def train_film_network(films: list[Periapical], path: Path, steps: int = STEPS) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    network, checkpoint = LineNetwork(), path.with_suffix(".checkpoint")
    trained = fit(network, lambda rng: _loss(network, films, rng), steps, checkpoint, 5e-3, optimizer_type=Muon)
    export_tflite(trained, (1, 2, *SHAPE), path, int8="nothing")
    checkpoint.unlink()
