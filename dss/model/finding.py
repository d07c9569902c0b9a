"""What plugins declare and return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Modality = Literal["panoramic", "periapical", "bitewing", "cbct", "unknown"]
Box = tuple[float, float, float, float]
"""x0, y0, x1, y1."""

STANDARD_KINDS = (
    "tooth",
    "missing_tooth",
    "caries",
    "restoration",
    "crown",
    "implant",
    "root_filling",
    "apical_lesion",
    "bone_loss",
    "resorption",
    "root_fracture",
    "mb2_canal",
    "canal",
)
"""The kinds of finding that mean the same from every plugin."""


class Abstain(Exception):
    """Raised by a plugin that cannot judge a scan. The message is the reason shown to the user."""


@dataclass(frozen=True)
class PluginInfo:
    summary: str
    version: str
    modalities: tuple[Modality, ...]
    """With "unknown", a user who names the plugin can also give it an image that nothing recognised."""
    kinds: tuple[str, ...]
    models: tuple[Path, ...] = ()
    """Files whose hashes go into each report."""
    simulated: bool = False
    """Whether it has not been checked on real images. On a 2-D film it then marks nothing unless it is named."""


@dataclass(frozen=True, eq=False)
class Finding:
    """One thing seen. Coordinates are in the file as given, so a volume's include `scan.grid.offset`."""

    kind: str
    probability: float
    box: Box
    """x0, y0, x1, y1. In a volume, the extent over all slices; `details["slices"]` may give [z0, z1]."""
    tooth: str | None = None
    """The FDI number, only when the plugin is sure of it."""
    within: "Finding | None" = None
    """The finding of kind `tooth` that this one lies on: one of `teeth`, or one in the same reading."""
    outline: Sequence[tuple[float, float]] = ()
    """A polygon of (x, y) points; two points are a line."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """Further JSON fields. Rules can read the numbers and words among them."""
    note: str = ""
    """A few words for the report, such as "stage D2, 2.4 mm deep"."""
    mask: NDArray[np.bool_] | None = None
    """Its voxels, with the shape of `scan.pixels`. Of the teeth in a volume, only the one meant has a mask."""


@dataclass(frozen=True)
class Measurement:
    """What one plugin adds to a finding that another plugin, or the dentist, marked."""

    details: Mapping[str, Any] = field(default_factory=dict)
    """Added to the finding's details. What the finding states already is kept, but for its estimate of `depth_mm`."""
    note: str = ""
    outline: Sequence[tuple[float, float]] = ()
    """Used if the finding has no outline of its own."""


@dataclass(frozen=True, eq=False)
class Reading:
    """One plugin's answer on one scan."""

    findings: Sequence[Finding]
    heat: NDArray[np.float32] | None = None
    """Where the model looked, on [0, 1], at any resolution; it is stretched over a 2-D scan."""
    mask: NDArray[np.uint8] | None = None
    """A label map with the shape of `scan.pixels`; 0 is background."""
    picture: NDArray[np.uint8] | None = None
    """An RGB picture of a volume's findings, shown in place of an overlay."""
    not_assessed: tuple[str, ...] = ()
    """Kinds that the plugin declares but did not look for in this image, such as the apex on a bitewing."""
    note: str = ""
    """What the dentist should know about the whole image, such as why a kind was not looked for. One clause."""
