"""The errors that are shown to users, and the wording they share."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause; commands exit 2 with it."""


def suggest(word: str, names: Iterable[str]) -> str:
    """End a message with the nearest of `names`, or with all of them when they are few and none is near."""
    names = list(names)
    if near := difflib.get_close_matches(word, names, n=1):
        return f"; did you mean '{near[0]}'?"
    return f"; expected one of: {', '.join(names)}" if 0 < len(names) <= 12 else ""
