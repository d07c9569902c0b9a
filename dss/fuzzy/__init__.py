"""Mamdani inference. It knows no teeth and no YAML."""

from dss.fuzzy.program import compile_now
from dss.fuzzy.rules import Compare, Conclusion, Condition, Is, Join, Not, Operators, Rule, Variable, clauses
from dss.fuzzy.system import System
from dss.fuzzy.terms import Term, curves

__all__ = [
    "Compare",
    "Conclusion",
    "Condition",
    "Is",
    "Join",
    "Not",
    "Operators",
    "Rule",
    "System",
    "Term",
    "Variable",
    "clauses",
    "compile_now",
    "curves",
]
