"""The options of an image, as they are typed."""

from typing import Any

from dss.errors import InputError


def image_options(modality: str | None, spacing: str | None, at: str | None, mirrored: bool) -> dict[str, Any]:
    """The keywords of `dss.analyze`, from the options as typed."""
    try:
        point = tuple(map(float, at.split(","))) if at else None
        size = float(spacing.replace(",", ".")) if spacing else None
    except ValueError as error:
        raise InputError("--at takes numbers such as 310,245, and --spacing one such as 0.05") from error
    return {"modality": modality, "spacing": size, "at": point, "mirrored": mirrored}
