"""Writing files so that a crash leaves the old content or the new."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from dss.errors import InputError


def write_file(path: Path, content: str | bytes | Iterable[bytes]) -> None:
    """Replace `path` with `content` in one step. Text is written as UTF-8."""
    chunks = [content.encode()] if isinstance(content, str) else [content] if isinstance(content, bytes) else content
    target = path.resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                stream.writelines(chunks)
            return
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.writelines(chunks)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()
