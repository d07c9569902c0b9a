"""Training the network that maps lesions, their depth, restorations and the teeth of intra-oral films."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from dss import read_scan
from dss_caries_cnn.lesions import FILM_SIZE, TILE, TOOTH_SIZE, Maps, tiled
from dss_caries_cnn.pixels import Pixels, Window, resize, standardize, stretch
from dss_caries_cnn.recipe.labels import labelled_teeth
from dss_caries_cnn.recipe.networks import UNet, map_losses
from dss_caries_cnn.recipe.paint import paint
from dss_caries_cnn.recipe.teeth import cores
from dss_caries_cnn.survey import Readers, survey_intraoral
from dss_caries_cnn.teeth import ARCH, Network, find_teeth
from dss_training.augment import expose, view, warp
from dss_training.films import Film

BATCH = 16
REACH = 130
CARIES, RESTORATION, BODY, CORE, DEEP, GRADED = range(6)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A film at the network's scale, with its targets."""

    image: Pixels
    targets: NDArray[np.uint8]
    """(6, y, x): the maps, then where the depth is known."""
    known: tuple[bool, ...]
    """Which of the first four maps were labelled."""
    teeth: NDArray[np.uint8]
    panoramic: bool
    lesions: list[NDArray]
    elsewhere: list[NDArray]
    """Crowns and restorations, where false marks arise."""
    sound: list[tuple[int, NDArray]]
    """The number and the crown of each tooth that a lesion may be painted into."""


def network() -> UNet:
    return UNet(5, len(Maps._fields))


def prepare(film: Film, teeth_network: Network, teacher: Readers | None = None) -> Sheet:
    """Without a mask, a panoramic takes its teeth from `teeth_network`, and an intra-oral film from `teacher`."""
    pixels, teeth = read_scan(film.path).pixels, labelled_teeth(film)
    whole = Window.whole(pixels)
    if film.panoramic:
        found = find_teeth(teeth_network, pixels)
        zoom = TOOTH_SIZE / found.size
    else:
        zoom = FILM_SIZE / pixels.size**0.5
    shape = whole.shape(zoom)
    if teeth is not None:
        teeth = whole.cut(teeth, shape, labels=True).astype(np.uint8)
    elif film.panoramic:
        numbers = np.r_[0, np.take(ARCH, found.places.argmax(1))][found.labels]
        teeth = whole.seen_in(found.window, numbers.shape).cut(numbers, shape, labels=True).astype(np.uint8)
    elif teacher:
        teeth = survey_intraoral(teacher, pixels).teeth.astype(np.uint8)
    known = ("caries" in film.kinds, "restoration" in film.kinds, teeth is not None, teeth is not None)
    teeth = np.zeros(shape, np.uint8) if teeth is None else teeth

    targets = np.zeros((6, *shape), np.uint8)
    targets[BODY], targets[CORE] = 255 * (teeth > 0), 255 * cores(teeth)
    centres: dict[str, list[NDArray]] = {"caries": [], "restoration": []}
    for label in film.labels:
        start, end = np.reshape(label.box, (2, 2)) * zoom
        centres[label.kind].append((start + end) / 2)
        ellipse = (tuple((start + end) / 2 - 0.5), tuple(np.maximum(end - start, 7)), 0)
        for channel in _channels(label.deep) if label.kind == "caries" else [RESTORATION]:
            cv2.ellipse(targets[channel], ellipse, 255, -1)
    crowns = {int(n): _crown(teeth == n, n < 30) for n in np.unique(teeth[teeth > 0])} if film.panoramic else {}
    marked = np.unique(teeth[targets[[CARIES, RESTORATION]].any(0)])
    sound = [(n, crown) for n, crown in crowns.items() if n not in marked and (teeth == n).sum() > 1500 and known[0]]
    elsewhere = [*crowns.values(), *centres["restoration"] * 2]
    image = stretch(resize(pixels, shape))
    return Sheet(image, targets, known, teeth, film.panoramic, centres["caries"], elsewhere, sound)


def _channels(deep: bool | None) -> list[int]:
    return [CARIES] + [GRADED] * (deep is not None) + [DEEP] * bool(deep)


def _crown(tooth: NDArray[np.bool_], upper: bool) -> NDArray:
    points = np.argwhere(tooth)[:, ::-1]
    part = len(points) // 3 + 1
    return (points[-part:] if upper else points[:part]).mean(0)


def _roots(sheet: Sheet) -> list[NDArray]:
    return [_crown(sheet.teeth == n, n > 30) for n in np.unique(sheet.teeth[sheet.teeth > 0])]


def _false_marks(sheet: Sheet, critic: Network) -> list[NDArray]:
    """The centres of marks that touch no labelled lesion. The surest are often lesions that the labels miss."""
    if not sheet.known[CARIES]:
        return []
    x, y, width, height = cv2.boundingRect(sheet.teeth)
    left, top = max(x - 30, 0), max(y - 10, 0)
    arch = np.s_[top : y + height + 10, left : x + width + 30]
    chance = tiled(critic, sheet.image[arch], sheet.teeth[arch] > 0)[CARIES]
    count, marks, _, centres = cv2.connectedComponentsWithStats((chance > 0.3).astype(np.uint8))
    true = marks[(sheet.targets[CARIES][arch] > 0) | (chance > 0.98)]
    return [np.add(centres[mark], (left, top)) for mark in range(1, count) if mark not in true]


class Tiles:
    """Draws training tiles: round real lesions, painted ones, other crowns, roots, and `critic`'s false marks."""

    def __init__(self, real: Sequence[Sheet], simulated: Sequence[Sheet], critic: Network | None = None) -> None:
        wide, small = [s for s in real if s.panoramic], [s for s in real if not s.panoramic]
        pools: list[tuple[float, list[tuple[Sheet, NDArray | None, int]]]] = [
            (0.29, [(s, point, 0) for s in wide for point in s.lesions]),
            (0.10, [(s, point, tooth) for s in wide for tooth, point in s.sound]),
            (0.12, [(s, point, 0) for s in wide for point in s.elsewhere]),
            (0.06, [(s, point, 0) for s in wide for point in _roots(s)]),
            (0.15, [(s, point, 0) for s in wide if critic for point in _false_marks(s, critic)]),
            (0.12, [(s, point, 0) for s in small for point in s.lesions]),
            (0.09, [(s, None, 0) for s in small]),
            (0.07, [(s, None, 0) for s in simulated]),
        ]
        self._pools = [pool for _, pool in pools if pool]
        shares = np.array([share for share, pool in pools if pool])
        self._shares = shares / shares.sum()

    def batch(self, rng: np.random.Generator, size: int) -> tuple[Tensor, ...]:
        pools = [self._pools[index] for index in rng.choice(len(self._pools), size, p=self._shares)]
        tiles = [_tile(rng, *pool[rng.integers(len(pool))]) for pool in pools]
        return tuple(torch.from_numpy(np.stack(part)) for part in zip(*tiles, strict=True))


def _tile(rng: np.random.Generator, sheet: Sheet, point: NDArray | None, sound: int) -> tuple[NDArray, ...]:
    size = np.array(sheet.image.shape[::-1])
    zoom = np.exp(rng.uniform(-0.22, 0.3) if sheet.panoramic else rng.uniform(-0.3, 0.25))
    centre = rng.random(2) * size if point is None else point + rng.uniform(-42, 42, 2) / zoom
    margin = np.minimum(0.42 * TILE / zoom, size / 2)
    centre = np.clip(centre, margin, size - margin)
    left, top = np.maximum(centre.astype(int) - REACH, 0)
    near = np.s_[top : top + 2 * REACH, left : left + 2 * REACH]
    image, targets = sheet.image[near].copy(), sheet.targets[:, *near].copy()
    if sound and (tooth := sheet.teeth[near] == sound).sum() > 1000:
        x, y, width, height = cv2.boundingRect(tooth.astype(np.uint8))
        place = np.s_[max(y - 10, 0) : y + height + 10, max(x - 10, 0) : x + width + 10]
        image[place], lesion, deep = paint(rng, image[place], tooth[place], sound < 30)
        for channel in _channels(deep):
            targets[channel][place][lesion] = 255
    turns = rng.choice(4, p=(0.62, 0.07, 0.24, 0.07) if sheet.panoramic else (0.3, 0.2, 0.3, 0.2))
    matrix = view(rng, centre - (left, top), (TILE, TILE), zoom, 90 * turns + rng.normal(0, 11), rng.random() < 0.5)
    image = expose(rng, warp(image, matrix, (TILE, TILE)))
    halving = matrix / 2 - [0, 0, 0.25]
    halved = np.stack([warp(target, halving, (TILE // 2, TILE // 2)) for target in targets])
    return standardize(image), halved / np.float32(255), np.array(sheet.known, np.float32)


def objective(model: nn.Module, tiles: Tiles, importance: Sequence[float]) -> Callable[[np.random.Generator], Tensor]:
    """`importance` weighs the first four maps."""

    def loss(rng: np.random.Generator) -> Tensor:
        images, targets, known = tiles.batch(rng, BATCH)
        logits = model(images)[0].contiguous()
        weights = known[..., None, None].expand(-1, -1, *logits.shape[2:])
        maps = map_losses(logits[:, :DEEP], targets[:, :DEEP], weights) @ torch.tensor(importance)
        # Each tile's lesions count alike, so that the large, deep ones do not drown the small.
        graded = targets[:, GRADED] / (targets[:, GRADED].sum((1, 2), keepdim=True) + 10)
        deep = 0.04 + 0.92 * (targets[:, DEEP] > targets[:, GRADED] / 2)
        depth = nn.functional.binary_cross_entropy_with_logits(logits[:, DEEP], deep, graded, reduction="sum")
        return maps + 0.5 * depth / BATCH

    return loss
