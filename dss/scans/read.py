"""From what a user gives, be it a file, a folder, a zip or an upload, to the images in it."""

import collections
import logging
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, cast

import numpy as np

from dss.errors import InputError
from dss.packages import what_to_install
from dss.scans import limits
from dss.scans.members import RASTER_FORMATS, UNKNOWN_FORMAT, Member, list_members
from dss.scans.options import ImageOptions
from dss.scans.pixels import Picture
from dss.scans.scan import Modality, Scan
from dss.scans.volume import Volume

Source = str | Path | bytes
Open = Callable[[ExitStack], Picture | Volume]
"""Decodes a picture, or opens a volume, whose files stay open until the stack closes."""

NO_OPTIONS = ImageOptions()
_NAMED_AS_IMAGE = re.compile(r"\.(png|jpe?g|tiff?|bmp|dcm|nii|nii\.gz|nrrd|gif|webp|heic|jp2)$", re.IGNORECASE)
MOST_FILMS_OF_A_TOOTH = 3
"""A folder with more is of several teeth, so one tooth cannot be given for all of it."""


@dataclass(frozen=True)
class ImageFile:
    """One radiograph or volume, found but not yet decoded."""

    name: str
    """For reports: the base name of what the user gave, never a name from inside a folder, a zip or a header."""
    label: str
    """For errors: the path as it was given."""
    options: ImageOptions
    open: Open
    left_out: int = 0
    """The pictures beside the slices of a volume. They are taken for screenshots, and a report says so."""
    dicom_files: tuple[Member, ...] = ()
    """Those that came with it, by which to tell whose it is."""

    @classmethod
    def of(cls, source: Source, options: ImageOptions = NO_OPTIONS, name: str = "") -> "ImageFile":
        """The only image of a source."""
        first, *others = find_images(source, options, name)
        if others:
            label = name if isinstance(source, bytes) else source
            raise InputError(
                f"{_subject(str(label))} holds {len(others) + 1} radiographs, not one image; name one file"
            )
        return first

    def read(self, overview: bool = False) -> Scan:
        """With `overview`, a volume that is too large to read whole and has no point is read at a coarser step."""
        with plain_errors(self.label), ExitStack() as stack:
            image = self.open(stack)
            scan = image.scan() if isinstance(image, Picture) else image.scan(self.options, overview)
            return self.options.applied_to(scan)


def read_scan(
    source: Source,
    *,
    modality: Modality | None = None,
    spacing: float | None = None,
    at: tuple[float, ...] | None = None,
    tooth: str | None = None,
    mirrored: bool = False,
    series: int | None = None,
) -> Scan:
    """Read a file, a folder of slices or a file's bytes. What is given here outranks what the file states.

    `at` is in the file's pixels. Of a large volume only the region round it is read, and `Scan.at` is in that region.
    """
    return ImageFile.of(source, ImageOptions(tooth, at, modality, spacing, mirrored, series)).read()


def find_images(
    source: Source, options: ImageOptions = NO_OPTIONS, name: str = "", limit: int | None = limits.FILMS
) -> list[ImageFile]:
    """The images of a path or of a file's bytes: several for a folder or zip of radiographs, one for CT slices.

    `name` is the file name that bytes came with, if any. A folder with more than `limit` images is refused.
    """
    label = name = name.replace("\\", "/").rpartition("/")[2]
    if not isinstance(source, bytes):
        label, source = str(source), Path(source)
        name = source.name if source.name not in ("", "..") else source.resolve().name
    with plain_errors(label):
        found, left_out = _images_among(members := list_members(source), options)
        dicom = tuple(member for member in members if member.format == "DICOM")
        dicom = dicom[:: len(dicom) // (limits.FILMS + 1) + 1]  # of a volume, a few slices are enough
        if len(found) == 1:
            return [ImageFile(name, label, options, found[0], left_out, dicom)]
        if limit and len(found) > limit:
            hint = "; if they are the slices of a CBCT, give --spacing" if not options.spacing else ""
            raise InputError(f"holds {len(found):,} images, and the limit for one visit is {limit}{hint}")
        if options.at or (options.tooth and len(found) > MOST_FILMS_OF_A_TOOTH):
            given = "point" if options.at else "tooth"
            raise InputError(f"holds {len(found)} radiographs, so one {given} cannot be given for all; name one file")
    return [
        ImageFile(
            name and f"{name}, image {n}",
            label and f"{label}, image {n}",
            options,
            each,
            left_out if n == 1 else 0,
            dicom,
        )
        for n, each in enumerate(found, 1)
    ]


def _images_among(members: Sequence[Member], options: ImageOptions) -> tuple[list[Open], int]:
    """The images, and the number of pictures that were left out because they lie beside the slices of a volume."""
    by_format = collections.defaultdict(list)
    for member in members:
        by_format["raster" if member.format in RASTER_FORMATS else member.format].append(member)
    rasters, found = by_format["raster"], dict[str, Open]()
    if by_format["DICOM"]:
        from dss.scans.series import sort_dicom

        volume, pictures = sort_dicom(by_format["DICOM"], options.series)
        found = {file.name: partial(_open, file.picture) for file in pictures}
        if volume and (options.at or options.series):
            return [partial(_open, volume)], len(rasters) + len(found)
        if volume:
            return [partial(_open, volume), *found.values()], len(rasters)
    if (options.series or 1) > 1:
        raise InputError(f"has no series {options.series}")
    if len(rasters) > 1:
        from dss.scans.stack import find_slices, open_stack

        if slices := find_slices(rasters, options):
            return [partial(_open, partial(open_stack, slices, options))], len(rasters) - len(slices) + len(found)
    # A file that is named as an image and is none gets its own error, so that it is not dropped without a word.
    others = [
        member
        for member in members
        if member.format in (*RASTER_FORMATS, "NIfTI", "NRRD")
        or (member.format in ("gzip", None) and (len(members) == 1 or _NAMED_AS_IMAGE.search(member.name)))
    ]
    # Imaging programs often export each film twice, as DICOM and as a picture of the same name.
    stems = set(map(_stem, found))
    found |= {member.name: partial(_open_member, member) for member in others if _stem(member.name) not in stems}
    if not any(member.format and member.name in found for member in members):
        raise InputError("holds no DICOM image or other picture, or is cut short before its pixels")
    return [found[name] for name in dict.fromkeys(member.name for member in members) if name in found], 0


def _stem(name: str) -> str:
    """Without a suffix such as `.dcm`. The last number of a UID is no suffix."""
    return re.sub(r"\.[a-z]+$", "", name.lower())


def _open(read: Callable[[], Picture | Volume], _stack: ExitStack) -> Picture | Volume:
    return read()


def _open_member(member: Member, stack: ExitStack) -> Picture | Volume:
    """Each format's library is imported only when the format is met."""
    if member.format is None:
        raise InputError(UNKNOWN_FORMAT)
    stream = stack.enter_context(member.open())
    if member.format in RASTER_FORMATS:
        from dss.scans.raster import read_raster

        return read_raster(stream, member.format)
    if member.format == "NRRD":
        from dss.scans.nrrd import open_nrrd

        return open_nrrd(stream)
    import gzip

    from dss.scans.nifti import open_nifti

    return open_nifti(cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if member.format == "gzip" else stream)


def _subject(label: str) -> str:
    return f"{label}:" if label else "the image"


@contextmanager
def plain_errors(label: str) -> Iterator[None]:
    """Let nothing out but our own words: the libraries' errors, warnings and logs can quote a file's content."""
    warnings.filterwarnings("ignore", module=r"(pydicom|nibabel|nrrd|PIL)\.")
    for library in ("pydicom", "nibabel.global", "PIL"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    name = _subject(label)
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError as error:
        raise InputError(f"{name} {error}") from None
    except FileNotFoundError:
        raise InputError(f"{name} no such file or folder") from None
    except (PermissionError, NotADirectoryError) as error:
        raise InputError(f"{name} cannot be read: {error.strerror}") from None
    except ModuleNotFoundError as error:
        raise InputError(what_to_install(f"{label}: reading it" if label else "reading the image", error)) from None
    except (ImportError, MemoryError):
        raise
    except Exception:  # damaged files make the libraries raise errors of every type
        raise InputError(f"{name} is damaged or cut short") from None
