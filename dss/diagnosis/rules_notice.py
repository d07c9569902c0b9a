"""Whether a clinic's rules may be used at all, and what every report must then say about them."""

from dataclasses import replace
from pathlib import Path

from dss import messages
from dss.diagnosis.cases import read_suite, run_suite
from dss.diagnosis.emergencies import missed_emergencies
from dss.diagnosis.reporter import Reporter
from dss.errors import Problems
from dss.knowledge import KnowledgeBase
from dss.knowledge.base import FORMAT_VERSION, SHIPPED, fingerprint, read_files


def vet(reporter: Reporter) -> str:
    """Refuse rules that miss an emergency. Otherwise say why they are out of date or fail their checks, if they do."""
    base = reporter.base
    if base.digest == fingerprint(read_files(SHIPPED)):
        return ""
    if missed := Problems(missed_emergencies(base)):
        missed[:] = [replace(each, message=messages.RULES_REFUSED.format(fault=each.message)) for each in missed]
        raise missed.error()
    notices = [messages.RULES_OUT_OF_DATE] if base.version < FORMAT_VERSION else []
    return " ".join(filter(None, [*notices, _copied_rule(base), _failing_cases(reporter)]))


def _copied_rule(base: KnowledgeBase) -> str:
    files: dict[tuple[str, str], str] = {}
    for block, rule in base.sayings:
        if (first := files.setdefault((rule.says, rule.id), block.file)) != block.file:
            return messages.RULES_TWICE.format(rule=rule.id, first=Path(first).name, second=Path(block.file).name)
    return ""


def _failing_cases(reporter: Reporter) -> str:
    suite = read_suite(reporter.base)
    if suite.problems:
        problem = suite.problems[0]
        return messages.RULES_UNREADABLE_CASES.format(place=f"{Path(problem.file).name}, line {problem.line}")
    if not suite.cases:
        return messages.RULES_WITHOUT_CASES
    failed = sum(bool(result.failures) for result in run_suite(suite, reporter))
    return messages.RULES_FAIL_CASES.format(count=failed) if failed else ""
