"""An empty symptoms file, made from the vocabulary."""

import itertools
import textwrap

from dss.case.symptoms import FORMAT_VERSION
from dss.knowledge.vocabulary import Key, Vocabulary

_HEAD = f"""\
# Findings for one tooth. Fill in what you know, and leave the rest empty.
# An empty test is "not tested"; write not_possible for one that cannot be done. An empty sign is taken as absent.
version: {FORMAT_VERSION}

# FDI 36, Universal 19 or LL6
tooth:
# Shown in the report, never interpreted. Put it in quotes if it holds ': ' or ' #'.
notes:
"""


def template(vocabulary: Vocabulary) -> str:
    parts = [_HEAD]
    for section, keys in itertools.groupby(vocabulary.keys.values(), lambda key: key.section):
        parts.append(f"# ---- {section} ----\n" + "".join(map(_entry, keys)))
    return "\n".join(parts)


def _entry(key: Key) -> str:
    values = f"a number from {key.number.low:g} to {key.number.high:g}" if key.number else " | ".join(key.values)
    comment = f"{key.label[:1].upper()}{key.label[1:]}: {values}. {key.help}"
    return textwrap.fill(comment, 110, initial_indent="# ", subsequent_indent="#   ") + f"\n{key.name}:\n"
