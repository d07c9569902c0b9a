"""The ten-layer deep-or-shallow classifier of Chauhan et al. (2023), narrowed, against the shipped depth map.

python -m dss_caries_cnn.recipe.paper FOLDER CHECKPOINT
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import typer
from torch import Tensor, nn

from dss import TFLiteModel, read_scan
from dss_caries_cnn.lesions import TILE, tiled
from dss_caries_cnn.pixels import Pixels, Window, standardize
from dss_caries_cnn.recipe.labels import graded
from dss_caries_cnn.recipe.lesions import prepare
from dss_caries_cnn.store import locate
from dss_caries_cnn.survey import agreed
from dss_training import metrics
from dss_training.augment import expose, view, warp
from dss_training.films import Film, read_films
from dss_training.fit import fit

SIDE, STEPS, BATCH = 64, 1500, 24
# A quarter of the paper's filters. Each block ends in a pooling.
BLOCKS = ((8, 16), (32, 32), (64, 64, 64), (128, 128, 128))
Lesion = tuple[Pixels, Window, bool, str]


def paper_network() -> nn.Sequential:
    network, inputs = nn.Sequential(), 1
    for block in BLOCKS:
        for filters in block:
            network.append(nn.Conv2d(inputs, filters, 5 if inputs == 1 else 3, padding="same"))
            network.extend([nn.BatchNorm2d(filters), nn.ReLU()])
            inputs = filters
        network.append(nn.MaxPool2d(2))
    return network.extend([nn.Flatten(), nn.Dropout(0.2), nn.Linear(inputs * (SIDE // 16) ** 2, 2)])


def _lesions(films: Sequence[Film], split: str) -> list[Lesion]:
    teeth_network, found = TFLiteModel(locate("teeth.tflite")), []
    for film in films:
        labels = [label for label in film.labels if label.deep is not None]
        if film.split == split and labels:
            image = prepare(film, teeth_network).image
            whole = Window.whole(read_scan(film.path).pixels)
            for label in labels:
                x0, y0, x1, y1 = label.box
                box = Window(x0, y0, x1 - x0, y1 - y0).seen_in(whole, image.shape)
                found.append((box.widened(TILE, TILE).cut(image, (TILE, TILE)), box, bool(label.deep), film.group))
    return found


def _crop(rng: np.random.Generator, tile: Pixels) -> Pixels:
    centre, degrees = TILE / 2 + rng.normal(0, 2, 2), 90 * rng.integers(4) + rng.normal(0, 11)
    matrix = view(rng, centre, (SIDE, SIDE), rng.uniform(0.6, 0.85), degrees, rng.random() < 0.5)
    return standardize(expose(rng, warp(tile, matrix, (SIDE, SIDE))))


def compare(folder: Path, checkpoint: Path) -> None:
    """Train on the graded lesions of the train split, and score both on the labelled boxes of the other splits."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    films = graded(read_films(folder))
    training, network = _lesions(films, "train"), paper_network()

    def loss(rng: np.random.Generator) -> Tensor:
        batch = [training[index] for index in rng.integers(len(training), size=BATCH)]
        crops = torch.from_numpy(np.stack([_crop(rng, lesion[0]) for lesion in batch]))
        return nn.functional.cross_entropy(network(crops), torch.tensor([int(lesion[2]) for lesion in batch]))

    trained = fit(network, loss, STEPS, checkpoint, 1e-3)
    shipped = [TFLiteModel(locate(name)) for name in ("lesions.tflite", "second.tflite")]
    for split in ("val", "test"):
        tiles, boxes, truth, groups = zip(*_lesions(films, split), strict=True)
        rng, paper, ours = np.random.default_rng(0), [], []
        for tile, box in zip(tiles, boxes, strict=True):
            with torch.no_grad():
                views = torch.from_numpy(np.stack([_crop(rng, tile) for _ in range(8)]))
                paper.append(trained(views).softmax(1)[:, 1].mean().item())
            middle = Window.whole(tile).widened(0.7 * box.width, 0.7 * box.height)
            ours.append(middle.cut(agreed(*(tiled(reader, tile) for reader in shipped)).deep, (8, 8)).mean())
        for name, scores in (("the paper's network", paper), ("the depth map", ours)):
            figures = metrics.binary_metrics(truth, scores, groups)
            typer.echo(f"{split}, {len(truth)} lesions, {name}: AUC {figures['AUC']}, accuracy {figures['accuracy']}")


if __name__ == "__main__":
    typer.run(compare)
