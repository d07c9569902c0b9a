"""`dss analyze`."""

import contextlib
import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from dss import InputError, write_file, write_mask
from dss.cli.options import At, Mirrored, Modality, Overwrite, Series, Spacing, Tooth
from dss.host import Analysis, analyze_each, installed_host
from dss.outputs import check_distinct, check_output
from dss.scans import ImageFile, ImageOptions, find_images


def analyze(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Files, folders or zips.")],
    plugin: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run only this plugin; may be repeated.")
    ] = None,
    format: Annotated[Literal["text", "json"], typer.Option(case_sensitive=False)] = "text",
    overlay: Annotated[Path | None, typer.Option(metavar="PNG", help="Draw the findings on the image.")] = None,
    mask: Annotated[Path | None, typer.Option(metavar="NIFTI", help="Write a volume's canals as a label map.")] = None,
    tooth: Tooth = None,
    at: At = None,
    modality: Modality = None,
    spacing: Spacing = None,
    mirrored: Mirrored = False,
    series: Series = None,
    overwrite: Overwrite = False,
) -> None:
    """List what the plugins see in images. A bad file is reported and the rest are still read."""
    check_distinct(overlay, mask)
    check_output(overlay, images, overwrite)
    check_output(mask, images, overwrite)
    options = ImageOptions.read(
        {"tooth": tooth, "at": at, "modality": modality, "spacing": spacing, "mirrored": mirrored, "series": series}
    )
    files: list[ImageFile] = []
    errors = []
    for path in images:
        try:
            files += find_images(path, options, limit=None)
        except InputError as error:
            errors.append(str(error))
    if (overlay or mask) and len(files) + len(errors) > 1:
        raise InputError("--overlay and --mask take one image at a time")

    results = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):  # what a plugin prints is no result
        for file, analysis in zip(files, analyze_each(files, plugins=plugin or (), host=installed_host()), strict=True):
            if isinstance(analysis, InputError):
                errors.append(str(analysis))
                continue
            results.write(_describe(file, analysis, format))
            results.flush()
            if overlay:
                from dss.reports.overlay import overlay_png

                write_file(overlay, overlay_png(analysis, probabilities=True))
            if mask:
                _write_mask(mask, file, analysis)
    if errors:
        raise InputError("\n".join(dict.fromkeys(errors)))


def _describe(file: ImageFile, analysis: Analysis, format: str) -> str:
    if format == "json":
        return json.dumps({"image": file.label, **analysis.to_dict(), "provenance": analysis.provenance}) + "\n"
    from dss.reports.analysis_text import analysis_text

    return analysis_text(file.label, analysis)


def _write_mask(path: Path, file: ImageFile, analysis: Analysis) -> None:
    labels = next((reading.mask for reading in analysis.readings.values() if reading.mask is not None), None)
    if labels is None:
        raise InputError(f"{path}: was not written, since no plugin segmented {file.label}")
    write_mask(path, analysis.scan, labels)
