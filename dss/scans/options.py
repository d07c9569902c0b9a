"""What a user can say about an image, and the one reader of it."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from dss.errors import InputError, suggest
from dss.model.tooth import read_tooth
from dss.scans.scan import Modality, Scan
from dss.yaml_reader import as_number, name_of

_FINEST_MM, _COARSEST_MM = 0.001, 2.0
_YES_NO = dict.fromkeys(("yes", "y", "true", "on", "1"), True) | dict.fromkeys(("no", "n", "false", "off", "0"), False)
_SPACING = re.compile(r"(.*?)\s*(mm|[uµμ]m|microns?)?\s*(/\s*(px|pixel|voxel))?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class ImageOptions:
    """What is given here outranks what the file states."""

    tooth: str | None = None
    """The FDI number of the tooth that the image was taken for."""
    at: tuple[float, ...] | None = None
    """A point in that tooth, as (x, y) or (x, y, z) in the file's pixels."""
    modality: Modality | None = None
    spacing: float | None = None
    """Millimetres per pixel."""
    mirrored: bool = False
    """Whether left and right are swapped. If not, the file's header is still obeyed."""
    series: int | None = None
    """Which volume of a CBCT export that holds several, from 1."""

    def __post_init__(self) -> None:
        if self.modality is not None and self.modality not in get_args(Modality):
            known = [name for name in get_args(Modality) if name != "unknown"]
            raise InputError(
                f"unknown modality '{str(self.modality)[:40]}'{suggest(str(self.modality).lower(), known)}"
            )
        if self.spacing is not None and not (
            isinstance(self.spacing, int | float | np.number) and _FINEST_MM <= self.spacing <= _COARSEST_MM
        ):
            raise InputError(
                f"spacing is millimetres per pixel, from {_FINEST_MM} to {_COARSEST_MM:g}; found {self.spacing!r}"
            )
        if self.series is not None and not (isinstance(self.series, int) and self.series > 0):
            raise InputError(f"--series takes a whole number from 1; found {self.series!r}")

    @classmethod
    def read(cls, given: Mapping[str, Any], notation: str | None = None) -> "ImageOptions":
        """Read options as they are typed, or as JSON or YAML gives them. An empty value is no value.

        `notation` settles a bare tooth number. A key that is no option is an error.
        """
        text = {name_of(str(key)): _as_text(value) for key, value in given.items()}
        for key in text:
            if key not in OPTION_NAMES:
                raise InputError(f"unknown image option '{key[:40]}'{suggest(key, OPTION_NAMES)}")
        tooth, at, modality, spacing, mirrored, series = (text.get(name, "") for name in OPTION_NAMES)
        if series and not re.fullmatch(r"[0-9]{1,4}(\.0)?", series):
            raise InputError(f"--series takes a whole number from 1; found '{series[:40]}'")
        return cls(
            tooth=read_tooth(tooth, notation).fdi if tooth else None,
            at=_read_point(at) if at else None,
            modality=re.sub(r"[\s_-]", "", modality.lower()) or None,  # type: ignore[arg-type]
            spacing=_read_spacing(spacing) if spacing else None,
            mirrored=read_yes_no("mirrored", mirrored),
            series=int(float(series)) if series else None,
        )

    def keywords(self) -> dict[str, Any]:
        """The options that were given, as the keywords of `dss.analyze` and the keys of a visit file's image."""
        given = {name: value for name in OPTION_NAMES if (value := getattr(self, name))}
        return given | ({"tooth": f"FDI {self.tooth}"} if self.tooth else {})

    def point_in(self, shape: tuple[int, ...]) -> tuple[float, ...] | None:
        """`at`, checked against an image of this shape. The error follows the image's name."""
        if self.at is None:
            return None
        try:
            point = tuple(np.array(self.at, float).reshape(len(shape)).tolist())
        except (TypeError, ValueError):
            kind, form = ("a volume", "X,Y,Z") if len(shape) == 3 else ("a 2-D picture", "X,Y")
            raise InputError(f"is {kind}, so --at takes the numbers {form}") from None
        if not all(0 <= value < size for value, size in zip(point, shape[::-1], strict=True)):
            given, size = ",".join(f"{value:g}" for value in point), " x ".join(map(str, shape[::-1]))
            raise InputError(f"is {size} pixels, so --at {given} lies outside it")
        return point

    def applied_to(self, scan: Scan) -> Scan:
        """The scan with these options in place of what its file stated."""
        changes: dict[str, Any] = {"tooth": self.tooth or scan.tooth}
        if self.modality not in (None, "unknown"):
            changes["modality"] = self.modality
        if self.spacing:
            changes |= {"spacing": (self.spacing * scan.step,) * scan.pixels.ndim, "approximate": False}
        if self.mirrored:
            changes |= {"mirrored": True, "side_stated": True}
        if point := self.point_in(scan.grid.shape if scan.grid else scan.pixels.shape):
            changes["at"] = tuple(scan.from_file(point).tolist())
        return dataclasses.replace(scan, **changes)


OPTION_NAMES = tuple(field.name for field in dataclasses.fields(ImageOptions))


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    return "" if value is None else str(value).strip()


def read_yes_no(name: str, text: str) -> bool:
    """An empty text means no."""
    if text and text.lower() not in _YES_NO:
        raise InputError(f"{name} is yes or no, found '{text[:40]}'")
    return _YES_NO.get(text.lower(), False)


def _read_point(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(as_number, re.split(r"[\s,;]+", text.strip("()[] "))))
    except InputError:
        raise InputError(f"--at takes numbers such as 310,245; found '{text[:40]}'") from None


def _read_spacing(text: str) -> float:
    match = _SPACING.fullmatch(text[:100])
    assert match
    try:
        return as_number(match[1]) / (1 if (match[2] or "mm").lower() == "mm" else 1000)
    except InputError:
        raise InputError(f"--spacing takes millimetres per pixel, such as 0.05; found '{text[:40]}'") from None
