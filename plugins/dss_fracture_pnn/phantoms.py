"""Simulated teeth to train and evaluate on. Root fillings and posts are as common in both classes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dss import Scan
from dss_training.phantom import make_tooth, render_cbct, render_film
from dss_training.phantom.tooth import Tooth

WIDTHS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75)
"""Crack widths in millimetres."""
LEARNT_WIDTHS = (0.1, 0.15, 0.2, 0.3, 0.15, 0.5, 0.2, 0.75)
TRAINING, UNSEEN = 0, 1_000_000
"""The first seed of each set, so that they do not share a tooth."""


@dataclass(frozen=True)
class Specimen:
    seed: int
    width: float
    """Of the crack; 0 in an intact tooth."""
    filled: bool
    setting: str
    kind: str | None = None

    def tooth(self) -> Tooth:
        post, fused = np.random.default_rng([self.seed, 3]).random(2) < (0.2, 0.35)
        if self.kind:  # The paper's teeth have one root and no post.
            return make_tooth(self.seed, self.kind, vertucci="I", root_filled=self.filled, crack_width=self.width)
        return make_tooth(
            self.seed, fused=fused, root_filled=self.filled, post=self.filled and post, crack_width=self.width
        )

    def cbct(self) -> Scan:
        voxel = float(np.random.default_rng([self.seed, 4]).choice([0.125, 0.15, 0.2]))
        volume = render_cbct(self.tooth(), self.seed, voxel=voxel, setting=self.setting)
        at = tuple(volume.locate((0, 0, 0))) if self.setting == "bone" else None
        return Scan(volume.pixels, "cbct", (voxel,) * 3, at=at)

    def periapical(self) -> Scan:
        view = "periapical" if self.setting == "bone" else "block"
        film = render_film(self.seed, view, teeth=[self.tooth()], spacing=0.1, index=False)
        return Scan(film.pixels, "periapical", (film.spacing,) * 2)


def specimens(
    count: int,
    first_seed: int,
    widths: tuple[float, ...] = WIDTHS,
    settings: tuple[str, ...] = ("air", "water", "bone"),
    kind: str | None = None,
) -> Iterator[Specimen]:
    """In every four: intact and cracked, each with and without a root filling."""
    for i in range(count):
        four = i // 4
        width = widths[four // len(settings) % len(widths)] if i % 2 else 0.0
        yield Specimen(first_seed + i, width, i % 4 >= 2, settings[four % len(settings)], kind)
