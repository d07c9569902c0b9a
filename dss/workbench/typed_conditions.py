"""A condition as a dentist types it in the editor, which takes more ways of saying a thing than the files do."""

import contextlib
import re

from dss.errors import InputError
from dss.fuzzy import Condition
from dss.knowledge import KnowledgeBase
from dss.visits.values import read_number
from dss.yaml_reader import name_of

RELATIONS = {
    "at least": ("at least", ">=", "≥", "from"),
    "at most": ("at most", "<=", "≤", "up to"),
    "above": ("above", "over", "more than", "greater than", "longer than", "older than", ">"),
    "below": ("below", "under", "less than", "shorter than", "younger than", "<"),
}
_MEANINGS = {words: relation for relation, spellings in RELATIONS.items() for words in spellings}
_AMOUNT = r"\d+(?:[.,]\d+)?(?: ?(?!and\b|or\b)[^\s\d(),]+)?"
_COMPARISON = (
    rf"(?: is)?( not)? ?(?:({'|'.join(_MEANINGS)}) ?({_AMOUNT})|between ({_AMOUNT}) and ({_AMOUNT}))(?= and| or| ?\)|$)"
)
_CLAUSE_START = r"(^|\(|\b(?:and|or|not) )"


def read_typed(text: str, base: KnowledgeBase, block: str) -> Condition:
    """What the rule language reads keeps its meaning. Anything else is first put into that language."""
    parser = base.parsers[block]
    with contextlib.suppress(InputError):
        return parser.condition(text)
    text = re.sub(r"^(?:if|when) |,(?= (?:and|or) )|\.$", "", " ".join(text.lower().split()))
    names = {other: name for name, word in parser.scope.items() for other in (*word.names, name)}
    for label in filter(re.compile("[(),]").search, names):  # the language would take these signs for its own
        text = re.sub(re.escape(label).replace("_", "[ _-]"), names[label], text)
    known = {*names, *(spelling for word in parser.scope.values() for spelling in word.spellings)}

    def negated(match: re.Match[str]) -> str:
        """The "no" of a name or a value, such as "no response", stays."""
        return match[0] if any(name.startswith(name_of(f"no {match[2]}")) for name in known) else f"{match[1]}not "

    numbers = "|".join(re.escape(other).replace("_", "[ _-]") for other in names if parser.scope[names[other]].numeric)

    def compared(match: re.Match[str]) -> str:
        start, typed, negation, relation, amount, low, high = match.groups("")
        key = base.vocabulary.inputs.get(name := names[name_of(typed)])
        limits = [(_MEANINGS[relation], amount)] if relation else [("at least", low), ("at most", high)]
        parts = (f"{name} is {limit} {read_number(key, text) if key else text}" for limit, text in limits)
        return f"{start}{negation} ({' and '.join(parts)})"

    text = re.sub(rf"{_CLAUSE_START}({numbers}){_COMPARISON}", compared, text)
    return parser.condition(re.sub(rf"{_CLAUSE_START}(?:no|without) (?=(\w+))", negated, text))
