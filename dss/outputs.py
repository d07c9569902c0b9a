"""The guard that keeps a command's output from replacing a user's own file."""

import contextlib
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

from dss.errors import InputError
from dss.messages import NOTE_TITLE

SOFTWARE = "Made by dss"
"""What a picture or a mask of ours says of itself, in its header."""
SAMPLE_BYTES = 8192

_STARTS = re.compile(
    rb"""(?x) (\xef\xbb\xbf)? line,[^\n]*urgency,[^\n]*,error\r?\n  # batch CSV, with no column added
    | \{"line":\ \d  # batch JSON Lines
    | \{\s*"rows":\ \d+,\s*"bad":  # batch scores
    | \{\s*"resourceType":\ "Bundle",\s*"type":\ "collection",[^}]*"urn:uuid:[^}]*"DiagnosticReport"
    | <!doctype\ html>(?s:.*)<title>dss\ report"""
)
_ENDS = re.compile(rb'(?m)^dss \d+\.\d+\S*, rules [0-9a-f]{12}\b|^  "provenance": \{\s*"dss": "')


def check_output(path: Path | None, inputs: Iterable[Path | None] = (), overwrite: bool = False) -> None:
    """Raise unless `path` may be written: it is new, empty or an earlier result of ours, or `overwrite` is given.

    An input of the same command is never replaced.
    """
    if not path or not path.is_file():
        return
    for source in filter(None, inputs):
        with contextlib.suppress(OSError):  # whoever reads the input reports that
            if path.samefile(source):
                raise InputError(f"{path}: is also an input; write the result to another file")
    if not overwrite and not is_our_result(path):
        raise InputError(f"{path}: exists already, and would be lost; name another file, or add --overwrite")


def check_outside_rules(path: Path, rules: Path) -> None:
    """Raise if a file would be taken for one of the rules, which could then no longer be read."""
    if path.suffix.lower() in (".yaml", ".yml") and path.resolve().parent == rules.resolve():
        raise InputError(f"{path}: every YAML file in that folder is read as rules; keep this one in another folder")


def check_distinct(*paths: Path | None) -> None:
    """Raise if two results of one command would go to the same file."""
    files = [path.resolve() for path in paths if path and (path.is_file() or not path.exists())]
    if len(set(files)) < len(files):
        raise InputError(f"{max(files, key=files.count)}: cannot hold two results; give each its own file")


def is_our_result(path: Path) -> bool:
    """Whether a file is empty, or a report, table of results, picture or mask that dss wrote."""
    try:
        with path.open("rb") as stream:
            start = stream.read(SAMPLE_BYTES)
            stream.seek(max(path.stat().st_size - SAMPLE_BYTES, 0))
            end = stream.read()
        if start.startswith(b"\x1f\x8b"):
            start = zlib.decompressobj(wbits=31).decompress(start, SAMPLE_BYTES)
    except (OSError, zlib.error):
        return False
    if path.suffix.lower() in (".yaml", ".yml"):  # a symptoms file may quote a report
        return not start
    if f"{NOTE_TITLE}, ".encode() in start:  # the dentist may have added to it
        return False
    return not start or SOFTWARE.encode() in start + end or bool(_STARTS.match(start) or _ENDS.search(end))
