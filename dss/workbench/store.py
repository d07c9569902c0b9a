"""A clinic's rules folder: making it, saving to it, and going back."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from dss.diagnosis.cases import CaseResult, run_cases
from dss.errors import InputError
from dss.files import write_file
from dss.knowledge import journal
from dss.knowledge.base import SHIPPED, fingerprint, parse_once, parse_rules
from dss.knowledge.base import read_files as read_rules_folder
from dss.model.problem import Problem
from dss.version import __version__
from dss.workbench import schema, versions
from dss.workbench.checks import check
from dss.workbench.edits import Texts
from dss.workbench.problems import errors
from dss.workbench.versions import Version

LOCK_SECONDS = 30
MAX_NOTE = 1000
"""Characters in `who` or `why`."""


class Conflict(InputError):
    """The rules changed after the editor read them. Nothing was written."""


class Refused(InputError):
    """The rules have errors or fail their cases. Nothing was written."""

    def __init__(self, problems: Sequence[Problem], failed: Sequence[CaseResult] = ()) -> None:
        self.problems, self.failed = list(problems), list(failed)
        why = "mend the errors" if problems else "change the rules or the cases, or accept the failures"
        super().__init__("\n".join([*map(str, [*problems, *failed]), f"Nothing was saved: {why}."]))


def read_files(folder: Path) -> dict[str, str]:
    """The rule files by name. A folder that has a history is a rules folder, whatever it has lost."""
    return journal.read_folder(folder) if (folder / versions.FOLDER).is_dir() else read_rules_folder(folder)


def init(folder: Path, who: str = "dss") -> Version:
    """Copy the shipped rules to a new or empty folder, with a schema for editors."""
    if folder.exists() and (not folder.is_dir() or any(map(_holds_anything, folder.glob("[!.]*")))):
        raise InputError(f"{folder}: is not empty, and a copy never replaces anything; name a new folder")
    with _locked(folder):
        why = f"Copied the rules shipped with dss {__version__}"
        version = versions.record(folder, {}, texts := shipped_files(), who, why, base=texts)
        _write_schemas(folder, texts)
        return version


def shipped_files() -> dict[str, str]:
    """The shipped rules as a clinic's copy holds them."""
    return {name: schema.pointer(name) + text for name, text in read_files(SHIPPED).items()}


def _write_schemas(folder: Path, texts: Texts) -> None:
    (folder / schema.FOLDER).mkdir(exist_ok=True)
    for name, text in schema.files(parse_rules(texts)).items():
        write_file(folder / schema.FOLDER / name, text)


def _holds_anything(path: Path) -> bool:
    """A copy that failed leaves only the history's folder, with its lock."""
    return path.name != versions.FOLDER or not path.is_dir() or any(p.name != "lock" for p in path.glob("[!.]*"))


def save(
    folder: Path,
    texts: Texts,
    *,
    who: str,
    why: str,
    expected: str | None,
    accept_failures: bool = False,
    base: Texts | int | None = None,
) -> Version:
    """Check `texts`, make them the folder's rules in one step, and add them to its history.

    `expected` is the `fingerprint` of the files that the edit began from; None overwrites whatever is there. `base` is
    for an upgrade or a restore, as in `versions.record`. If nothing changes, the last version is returned.
    """
    who, why = _note(who, "who made"), _note(why, "why you made")
    if folder.resolve() == SHIPPED.resolve():
        raise InputError("the shipped rules are not for editing; 'dss rules init DIR' makes a copy for --rules DIR")
    _unchanged(folder, expected)
    judge(folder, texts, accept_failures)
    with _locked(folder):
        current, last = _unchanged(folder, expected), versions.latest(folder)
        edited_by_hand = not last or last.digest != fingerprint(current)
        if fingerprint(texts) == fingerprint(current):
            if last and not edited_by_hand and base in (None, last.base, versions.shipped_base(folder)):
                return last
            return versions.record(folder, current, current, who, why, base)
        if locked := [n for n in current if texts.get(n) != current[n] and not os.access(folder / n, os.W_OK)]:
            raise InputError(f"{folder / locked[0]}: is read-only; nothing was saved")
        if edited_by_hand:
            versions.record(folder, current, current, "unknown", "The files as they were found")
        version = versions.record(folder, current, texts, who, why, base)
        if base is not None:
            with contextlib.suppress(InputError):  # the rules are saved, and the schemas are only an editor's hints
                _write_schemas(folder, texts)
        return version


def restore(folder: Path, number: int, *, who: str, why: str = "", expected: str | None = None) -> Version:
    """Save an earlier version as the newest. What it replaces stays in the history."""
    texts, why = versions.read_version(folder, number), f"Restored version {number}" + f": {why}" * bool(why)
    base = next(version.base for version in versions.history(folder) if version.number == number)
    return save(folder, texts, who=who, why=why, expected=expected, accept_failures=True, base=base)


def _note(text: str, what: str) -> str:
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    if not 0 < len(line) <= MAX_NOTE:
        raise InputError(f"say {what} this change, in at most {MAX_NOTE:,} characters")
    return line


def _unchanged(folder: Path, expected: str | None) -> dict[str, str]:
    current = read_files(folder)
    if expected not in (None, fingerprint(current)):
        last = versions.latest(folder)
        how = f"by {last.who} ({last.why})" if last and last.digest == fingerprint(current) else "in the files"
        raise Conflict(f"the rules were changed meanwhile, {how}; nothing was saved; make your change to the new rules")
    return current


def judge(folder: Path, texts: Texts, accept_failures: bool = False) -> None:
    """Raise what `save` would, if these rules may not be saved."""
    if len(texts) > journal.MAX_FILES:
        raise InputError(f"a rules folder may hold {journal.MAX_FILES} files")
    for name, text in texts.items():
        if not journal.is_rule_file(name) or len(text.encode(errors="replace")) > journal.MAX_FILE_BYTES:
            raise InputError(f"'{name[:60]}' must be a .yaml file of at most {journal.MAX_FILE_BYTES // 1000:,} kB")
    if found := errors(check(texts, folder)):
        raise Refused(found)
    if not accept_failures and (failed := [case for case in run_cases(parse_once(texts, folder)) if case.failures]):
        raise Refused([], failed)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    import filelock

    try:
        (folder / versions.FOLDER).mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / versions.FOLDER / "lock", timeout=LOCK_SECONDS):
            yield
    except filelock.Timeout as error:
        raise Conflict(f"{folder}: another save has been running for {LOCK_SECONDS} s; try again") from error
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from error
