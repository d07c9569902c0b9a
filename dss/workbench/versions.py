"""Every saved version of a rules folder, with who, when and why.

A version is one file of two JSON lines: what `Version` holds, and then the text of every rule file.
"""

import dataclasses
import datetime
import json
from pathlib import Path
from typing import Any

from dss.errors import InputError
from dss.files import write_file
from dss.knowledge.base import fingerprint
from dss.workbench.edits import Texts

FORMAT_VERSION = 1
FOLDER = "history"


@dataclasses.dataclass(frozen=True)
class Version:
    number: int
    who: str
    when: str
    why: str
    digest: str
    files: tuple[str, ...]
    """The files that differ from the version before."""

    def __str__(self) -> str:
        when = self.when[:16].replace("T", " ")
        return f"{self.number:>3}  {when}  {self.who}: {self.why}" + f" ({', '.join(self.files)})" * bool(self.files)


def history(folder: Path) -> list[Version]:
    """Oldest first."""
    return [_about(folder, number) for number in _numbers(folder)]


def latest(folder: Path) -> Version | None:
    return _about(folder, numbers[-1]) if (numbers := _numbers(folder)) else None


def read_version(folder: Path, number: int) -> dict[str, str]:
    if number not in (numbers := _numbers(folder)):
        known = f"the last is {numbers[-1]}" if numbers else "none is saved yet"
        raise InputError(f"{folder}: has no version {number}; {known}")
    texts = _read(_path(folder, number), lines=2)[1]
    if fingerprint(texts) != _about(folder, number).digest:
        raise InputError(f"{_path(folder, number)}: is damaged, as its files do not match their checksum")
    return texts


def record(folder: Path, texts: Texts, who: str, why: str, before: Texts) -> Version:
    """Add a version. The caller keeps other writers out."""
    number = max(_numbers(folder), default=0) + 1
    when = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
    files = tuple(sorted(name for name in {*texts, *before} if before and texts.get(name) != before.get(name)))
    version = Version(number, who, when, why, fingerprint(texts), files)
    about = {"version": FORMAT_VERSION, **dataclasses.asdict(version)}
    write_file(_path(folder, number), f"{json.dumps(about)}\n{json.dumps(dict(texts))}\n")
    return version


def _path(folder: Path, number: int) -> Path:
    return folder / FOLDER / f"{number:04}.jsonl"


def _numbers(folder: Path) -> list[int]:
    paths = (folder / FOLDER).glob("*.jsonl")
    return sorted(int(path.stem) for path in paths if path.stem.isdecimal() and path == _path(folder, int(path.stem)))


def _about(folder: Path, number: int) -> Version:
    about = _read(_path(folder, number), lines=1)[0]
    who, when, why, digest = (str(about.get(name, "")) for name in ("who", "when", "why", "digest"))
    return Version(number, who, when, why, digest, tuple(about.get("files", ())))


def _read(path: Path, lines: int) -> list[dict[str, Any]]:
    try:
        with path.open(encoding="utf-8") as stream:
            about = dict(json.loads(stream.readline()))
            if about.get("version") == FORMAT_VERSION:
                return [about, *(dict(json.loads(stream.readline())) for _ in range(lines - 1))]
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path}: is damaged or cannot be read; move it out of the folder") from error
    raise InputError(f"{path}: format version {about.get('version')} is not known; this dss reads {FORMAT_VERSION}")
