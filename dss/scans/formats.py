"""Telling a format by its content, and opening it. Each format's library is imported only when it is met."""

import gzip
import io
import itertools
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from dss.errors import InputError
from dss.scans import limits
from dss.scans.nifti import open_nifti
from dss.scans.pixels import Picture
from dss.scans.volume import Volume

if TYPE_CHECKING:
    from dss.scans.dicom import Opener

_SIGNATURES = (
    ("DICOM", 128, (b"DICM",)),
    ("PNG", 0, (b"\x89PNG",)),
    ("JPEG", 0, (b"\xff\xd8\xff",)),
    ("TIFF", 0, (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")),
    ("BMP", 0, (b"BM",)),
    ("zip", 0, (b"PK\x03\x04", b"PK\x05\x06")),
    ("gzip", 0, (b"\x1f\x8b",)),
    ("NIfTI", 344, (b"n+1\0",)),
    ("NIfTI", 4, (b"n+2\0",)),
    ("DICOM", 0, (b"\x02\0\0\0", b"\x02\0\x01\0", b"\x02\0\x02\0", b"\x02\0\x10\0")),  # no preamble
    ("DICOM", 0, tuple(b"\x08\0%c\0" % element for element in range(0x61))),  # nor file meta information
)


def open_image(source: Path | bytes, stack: ExitStack) -> Picture | Volume:
    """Decode a picture, or open a volume, whose files stay open until `stack` closes."""
    if isinstance(source, bytes):
        return _open_file(partial(io.BytesIO, source), len(source), stack)
    if source.is_dir():
        paths = list(itertools.islice(source.rglob("*"), limits.FILES + 1))
        if len(paths) > limits.FILES:
            raise InputError(f"is too large: the limit is {limits.FILES:,} files")
        return _open_series([_on_disk(path) for path in paths if path.is_file()])
    if source.exists() and not source.is_file():
        raise InputError("is neither a file nor a folder")
    return _open_file(*_on_disk(source), stack)


def _on_disk(path: Path) -> tuple["Opener", int]:
    return lambda: path.open("rb"), path.stat().st_size


def _open_file(opener: "Opener", size: int, stack: ExitStack) -> Picture | Volume:
    limits.check(size, limits.FILE_BYTES, "bytes")
    stream = stack.enter_context(opener())
    match kind := _kind(stream):
        case None:
            raise InputError("is not a PNG, JPEG, TIFF, BMP, DICOM, NIfTI or zip file" if size else "is empty")
        case "DICOM":
            return _open_series([(opener, size)])
        case "zip":
            archive = stack.enter_context(zipfile.ZipFile(stream))
            limits.check(len(archive.infolist()), limits.FILES, "files")
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError("is protected by a password; unpack it first")
            return _open_series([(partial(archive.open, member), member.file_size) for member in archive.infolist()])
        case "gzip":
            return open_nifti(cast(IO[bytes], gzip.GzipFile(fileobj=stream)))
        case "NIfTI":
            return open_nifti(stream)
        case _:
            from dss.scans.raster import read_raster

            return read_raster(stream, kind)


def _open_series(members: list[tuple["Opener", int]]) -> Picture | Volume:
    from dss.scans.dicom import DicomFile
    from dss.scans.series import open_dicom

    limits.check(sum(size for _, size in members), limits.FILE_BYTES, "bytes unpacked")
    return open_dicom([DicomFile(opener) for opener in _dicom_only(members)])


def _dicom_only(members: list[tuple["Opener", int]]) -> Iterator["Opener"]:
    for opener, _ in members:
        with opener() as stream:
            if _kind(stream) == "DICOM":
                yield opener


def _kind(stream: IO[bytes]) -> str | None:
    head = stream.read(348)
    stream.seek(0)
    return next((kind for kind, offset, marks in _SIGNATURES if head.startswith(marks, offset)), None)
