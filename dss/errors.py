"""The errors that are shown to users, and the wording they share."""

import contextlib
import difflib
from collections.abc import Iterable, Iterator, Sequence

from dss.model.problem import Problem

NEAR_ENOUGH = 0.7
"""How alike a name must be to be suggested, from 0 to 1."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause; commands exit 2 with it."""

    problems: Sequence[Problem] = ()
    """The faults with their places, if they were found in a file."""
    field = ""
    """The setting of a rule that is at fault, if that is known."""


class Problems(list[Problem]):
    """Collects the faults of a file, so that one error can list them all."""

    source = ""
    """The file that is being read."""

    def add(self, message: str, line: int = 0, kind: str = "unreadable", rule: str = "", field: str = "") -> None:
        self.append(Problem(self.source, line, "error", kind, message, "", rule, field))

    @contextlib.contextmanager
    def at(self, node: object, rule: str = "") -> Iterator[None]:
        """Note an InputError of the `with` block at the line of `node`, and go on."""
        try:
            yield
        except InputError as error:
            if error.problems:
                self.extend(error.problems)
            else:
                self.add(str(error), getattr(node, "line", 0), rule=str(rule), field=error.field)

    def error(self) -> InputError:
        error = InputError("\n".join(f"{problem.place}: {problem.message}" for problem in self))
        error.problems = tuple(self)
        return error

    def raise_any(self) -> None:
        if self:
            raise self.error()


def error_at(file: object, line: int, message: str) -> InputError:
    """An error in one place of a file."""
    return Problems([Problem(str(file), line, "error", "unreadable", message)]).error()


def suggest(word: str, names: Iterable[str]) -> str:
    """End a message with the nearest of `names`, or with all of them when they are few and none is near."""
    names = list(names)
    near = difflib.get_close_matches(word, names, n=3, cutoff=NEAR_ENOUGH)
    if alike := [name for name in near if not _opposites(word, name)]:
        return f"; did you mean '{alike[0]}'?"
    return f"; expected one of: {', '.join(names)}" if 0 < len(names) <= 12 else ""


def _opposites(first: str, second: str) -> bool:
    """Whether one name holds a word of the other with a word or prefix that negates it, as in 'irreversible'."""
    words, others = set(first.split("_")), set(second.split("_"))
    if (words ^ others) & {"no", "not", "without"}:
        return True
    pairs = [(a, b) for a in words - others for b in others - words]
    return any(a == prefix + b or b == prefix + a for a, b in pairs for prefix in ("ir", "a", "un", "in", "non", "ab"))
