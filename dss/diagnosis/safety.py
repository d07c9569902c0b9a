"""The emergencies that a clinic's own rules must still recognise."""

from pathlib import Path

from dss.case import read_case
from dss.diagnosis.evidence import from_tooth
from dss.diagnosis.reasoner import Reasoner
from dss.documents import parse_yaml
from dss.errors import InputError

_CASES = Path(__file__).with_name("emergencies.yaml")


def check_emergencies(reasoner: Reasoner) -> None:
    """Refuse a knowledge base that fails to escalate any built-in emergency."""
    missed = []
    for chart in parse_yaml(_CASES.read_text(encoding="utf-8"), _CASES.name):
        try:
            case = read_case(chart, reasoner.base.vocabulary)
            urgency = reasoner.answers({**case.values, **from_tooth(case.tooth)})["urgency"]
        except InputError:
            urgency = "an error, as the vocabulary lacks a key or value"
        if urgency != "emergency":
            missed.append(f"  {', '.join(f'{key}: {value}' for key, value in chart.items())} gives {urgency}")
    if missed:
        where = reasoner.base.owners["urgency"].file
        raise InputError("\n".join([f"{where}: these rules are refused, since they miss emergencies:", *missed]))
