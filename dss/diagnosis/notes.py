"""Medical history and red flags in a visit's notes. No drug may be suggested against what the dentist wrote there."""

from typing import NamedTuple

from dss.knowledge.history_words import history_words
from dss.knowledge.vocabulary import Vocabulary
from dss.messages import listed
from dss.model.visit import Visit


class Noted(NamedTuple):
    values: dict[str, str | float]
    wording: dict[str, str]


def read_notes(visit: Visit, vocabulary: Vocabulary) -> Noted:
    """The findings that only the notes give, and the `from_notes` inputs by which the rules say so."""
    text = "\n".join([visit.notes, *(chart.notes for chart in visit.teeth)]).strip()
    inputs = [key for key in vocabulary.calculated.values() if key.from_notes] if text else []
    if not inputs:
        return Noted({}, {})
    mentions = history_words(vocabulary).read(text)
    added = [name for name in mentions.keys if visit.general.get(name) != "yes"]
    signs = [sign.partition("=")[::2] for sign in dict.fromkeys(mentions.signs)]
    found = {
        "history": [vocabulary.keys[name].label for name in added],
        "sign": [
            vocabulary.keys[name].phrases.get(value, f"{value} {name}") if value else vocabulary.keys[name].label
            for name, value in signs
            if (visit.general.get(name) != value if value else name not in visit.general)
        ],
        "drug": list(dict.fromkeys(mentions.drugs)),
        **mentions.unknown,
    }
    wording = {key.name: listed(items) for key in inputs if (items := found.get(key.from_notes))}
    return Noted({**dict.fromkeys(added, "yes"), **dict.fromkeys(wording, 1.0)}, wording)
