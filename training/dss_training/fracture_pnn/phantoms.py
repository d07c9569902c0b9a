"""Simulated teeth to train and evaluate on. Root fillings and posts are as common in both classes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dss import Scan
from dss_training.cbct.scans import as_scan, tooth_in_jaw
from dss_training.phantom import FRONT_KINDS, KINDS, make_tooth, render_cbct, render_extracted, render_film
from dss_training.phantom.tooth import Tooth

WIDTHS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75)
"""Crack widths in millimetres."""
LEARNT_WIDTHS = (0.1, 0.15, 0.2, 0.3, 0.15, 0.5, 0.2, 0.75)
VARIED = ("extracted", "jaw")
"""The settings in which teeth of every type and of varied anatomy are drawn."""
TRAINING, UNSEEN = 100_000, 1_000_000
"""The first seed of each set, so that they share no tooth with each other or with what the network learnt."""


@dataclass(frozen=True)
class Specimen:
    seed: int
    width: float
    """Of the crack; 0 in an intact tooth."""
    filled: bool
    setting: str
    kind: str | None = None

    def tooth(self) -> Tooth:
        rng = np.random.default_rng([self.seed, 3])
        post, fused = rng.random(2) < (0.2, 0.35)
        if self.kind:  # The paper's teeth have one root and no post.
            return make_tooth(self.seed, self.kind, vertucci="I", root_filled=self.filled, crack_width=self.width)
        varied = self.setting in VARIED
        return make_tooth(
            self.seed,
            str(rng.choice([*KINDS, *KINDS, *FRONT_KINDS])) if varied else None,
            varied=varied,
            fused=fused,
            root_filled=self.filled,
            post=self.filled and post,
            crack_width=self.width,
        )

    def cbct(self) -> Scan:
        tooth, voxel = self.tooth(), float(np.random.default_rng([self.seed, 4]).choice([0.125, 0.15, 0.2]))
        if self.setting == "jaw":
            scene, index = tooth_in_jaw(self.seed, tooth.kind, tooth)
            return as_scan(scene, scene.teeth[index])
        if self.setting == "extracted":
            return as_scan(render_extracted(tooth, self.seed, voxel=voxel))
        volume = render_cbct(tooth, self.seed, voxel=voxel, setting=self.setting)
        at = tuple(volume.locate((0, 0, 0))) if self.setting == "bone" else None
        return Scan(volume.pixels, "cbct", (voxel,) * 3, at=at)

    def periapical(self) -> Scan:
        view = "periapical" if self.setting in ("bone", "jaw") else "block"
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
