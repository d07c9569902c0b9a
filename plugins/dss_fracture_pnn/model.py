"""A trained PNN with its calibration."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from dss import Abstain
from dss_fracture_pnn.lines import CEILING, FLOOR, REACH, Lines, Vector
from dss_fracture_pnn.pnn import PNN
from dss_fracture_pnn.store import read_arrays, write_arrays

THRESHOLD = 0.5


@dataclass(frozen=True, eq=False)
class Verdict:
    probability: float
    lines: NDArray[np.intp]
    """Those that make up the most crack-like sheet."""
    clearest: int


@dataclass(frozen=True, eq=False)
class Model:
    recipe: str
    simulated: bool
    centre: Vector
    scale: Vector
    patterns: NDArray[np.float16]
    """Features, less `centre` and over `scale`."""
    labels: NDArray[np.bool_]
    projection: Vector
    """The kernel's distances are measured after this map."""
    sigma: float
    calibration: Vector
    """Slope and intercept from a score to the log odds of a fracture: for a slice, and for a run of sections."""
    limit: float
    """A tooth farther than this from every pattern is not judged."""

    @cached_property
    def _judge(self) -> PNN:
        return PNN(self.patterns @ self.projection, self.labels, self.sigma)

    @cached_property
    def _memory(self) -> PNN:
        return PNN(self.patterns, self.labels, 1.0)

    def scores(self, lines: Lines, hidden: NDArray[np.bool_] | None = None) -> Vector:
        """Each line's log-likelihood ratio. `hidden` marks the patterns to leave out."""
        densities, _ = self._judge((lines.features - self.centre) / self.scale @ self.projection, hidden)
        return (densities[:, 1] - densities[:, 0]).clip(FLOOR, CEILING)

    def strangeness(self, lines: Lines) -> float:
        """How far the tooth's typical line is from the nearest pattern, in all the features."""
        return float(np.median(self._memory((lines.features - self.centre) / self.scale)[1]))

    def judge(self, lines: Lines) -> Verdict:
        if not self.strangeness(lines) <= self.limit:
            raise Abstain("this tooth is unlike all that the model has seen")
        scores = self.scores(lines)
        score, members = lines.best_sheet(scores)
        slope, intercept = self.calibration[int(lines.depth > REACH)]
        return Verdict(float(expit(slope * score + intercept)), lines.continuing(members, scores > 0), int(members[0]))

    def save(self, path: Path) -> None:
        write_arrays(path, {field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "Model":
        return cls(**read_arrays(path, [field.name for field in fields(cls)]))
