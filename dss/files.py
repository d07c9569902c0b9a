"""Reading the text files that users save, and writing files so that a crash leaves the old content or the new."""

import codecs
import contextlib
import functools
import io
import itertools
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import webencodings

from dss.errors import InputError, error_at

BLOCK_BYTES = 16_384
MAX_LINE = 1_000_000
REPLACE_SECONDS = 3
"""How long to wait for a file. Windows lets no one replace a file that is open, or open one that is being replaced."""
DRAFTS = ".*.dss-tmp"
"""The pattern of the temporary files, which a killed write leaves behind."""

Result = TypeVar("Result")
Content = str | bytes | Iterable[bytes]


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def decode(blocks: Iterable[bytes]) -> Iterator[str]:
    """The one place where a user's bytes become text: UTF-8, UTF-16 with its mark, or Windows-1252."""
    return webencodings.iter_decode(blocks, "utf-8", errors="windows-1252")[0]


def read_bytes(path: Path, limit: int) -> bytes:
    with _opened(path) as stream:
        data = b"".join(itertools.islice(_read_blocks(stream), limit // BLOCK_BYTES + 1))
    if len(data) > limit:
        raise error_at(path, 0, f"is larger than the limit of {limit // 1000:,} kB")
    return data


def read_text(path: Path, limit: int) -> str:
    """The text of a file of at most `limit` bytes."""
    return _only_text("".join(decode([read_bytes(path, limit)])), path)


def read_lines(path: Path, content: bytes | None = None) -> Iterator[str]:
    """The lines of a file of any size, or of its `content`, with their line ends."""
    with _opened(path) if content is None else io.BytesIO(content) as stream:
        rest = ""
        for text in decode(_read_blocks(stream)):
            if len(rest) > MAX_LINE:
                raise error_at(path, 0, f"has a line of more than {MAX_LINE:,} characters")
            *lines, rest = io.StringIO(rest + _only_text(text, path), newline="").readlines()
            yield from lines
        if rest:
            yield rest


def _read_blocks(stream: io.BufferedIOBase) -> Iterator[bytes]:
    return iter(functools.partial(stream.read, BLOCK_BYTES), b"")


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        may_be_busy = os.name == "nt" and not path.is_dir()
        with _retried(lambda: path.open("rb")) if may_be_busy else path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise error_at(path, 0, f"cannot be read: {error.strerror}") from error


def _retried(action: Callable[[], Result]) -> Result:
    deadline = time.monotonic() + REPLACE_SECONDS
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _only_text(text: str, path: Path) -> str:
    if "\0" in text:
        raise error_at(path, 0, "is not text; save it as plain text in UTF-8, or a table as CSV or .xlsx")
    return text


def write_file(path: Path, content: Content) -> None:
    """Replace `path` with `content` in one step. Text is written as UTF-8."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with _writing(path), path.open("wb") as stream:
            stream.writelines(_blocks(content))
    else:
        with drafted(path, content) as replace:
            replace()


@contextlib.contextmanager
def drafted(path: Path, content: Content | None) -> Iterator[Callable[[], None]]:
    """Write `content` beside `path`, and give the function that puts it in place. With None, that deletes `path`."""
    target = path if content is None else path.resolve()
    draft = target.with_name(DRAFTS.replace("*", os.urandom(8).hex()))

    def replace() -> None:
        with _writing(path):
            _retried(lambda: target.unlink() if content is None else draft.replace(target))

    try:
        if content is not None:
            with _writing(path), draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                stream.writelines(_blocks(content))
                stream.flush()
                os.fsync(stream.fileno())
        yield replace
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _blocks(content: Content) -> Iterable[bytes]:
    return [content.encode()] if isinstance(content, str) else [content] if isinstance(content, bytes) else content


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "; close it if another program has it open" if isinstance(error, PermissionError) else ""
        raise InputError(f"{path}: cannot be written: {error.strerror}{hint}") from error
