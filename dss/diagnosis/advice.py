"""From the rules that speak to the sentences, drugs and difficulty of a report."""

import datetime
import functools
import re
from collections.abc import Mapping, Sequence

from dss import messages
from dss.diagnosis.culprit import Inputs
from dss.knowledge.blocks import CHOICES, PLACEHOLDER, Entry, Level
from dss.knowledge.vocabulary import Key
from dss.messages import in_words, listed
from dss.model.report import Advice, Difficulty, Drugs

MAX_CHOICES = 2
"""The first choice and one alternative."""
MAX_ASSUMPTIONS = 2
DIFFICULTY_ADVICE, PROVISO = "referral_difficulty", "provided"

_TIME = re.compile(r"\{((\d{1,3}) (day|week|month|year)s?)\}")


class Formulary:
    """Picks from each rule's drugs those that nothing in the visit rules out."""

    def __init__(self, rules: Sequence[Entry]) -> None:
        self._cautions = [rule for rule in rules if rule.avoid]
        self._avoid = dict.fromkeys(drug for rule in self._cautions for drug in rule.avoid)
        suggested = (drug for rule in rules for choice in self._picked(rule) for drug in choice)
        self._suggested = dict.fromkeys(suggested)

    def drugs(self) -> Drugs:
        return Drugs(list(self._suggested), list(self._avoid))

    def _picked(self, rule: Entry) -> list[tuple[str, ...]]:
        return [choice for choice in rule.choices if self._avoid.keys().isdisjoint(choice)][:MAX_CHOICES]

    def sentence(self, rule: Entry, text: str) -> str:
        """`text` with the rule's drugs in it, and why a better choice, or a drug that it names itself, is ruled out."""
        picked = self._picked(rule)
        names = [messages.DRUGS_TOGETHER.join(choice) for choice in picked] or [messages.NO_DRUG_LEFT]
        if picked[1:] and set(picked[1]) < set(picked[0]):
            names[1] = messages.DRUG_ALONE.format(drug=names[1])
        words = messages.DRUG_OR_ELSE.format(first=names[0], alternative=names[1]) if names[1:] else names[0]
        better = rule.choices[: rule.choices.index(picked[-1])] if len(picked) == MAX_CHOICES else rule.choices
        passed_over = {drug for choice in better for drug in choice}
        passed_over |= {drug for drug in self._avoid if drug in text.lower()}
        first_causes = {next((c.say for c in self._cautions if drug in c.avoid), "") for drug in passed_over}
        why = [caution.say for caution in self._cautions if caution.say in first_causes]
        return " ".join([text.replace(f"{{{CHOICES}}}", words), *why])


class Speech:
    """What some rules say on one day. It holds nothing of a chart, so all charts with those rules can share it."""

    def __init__(
        self, rules: Sequence[Entry], formulary: Formulary, date: datetime.date | None, levels: Sequence[Level]
    ) -> None:
        self.rules, self.formulary, self._date = rules, formulary, date
        self.difficulty, self._referral = _difficulty(rules, levels)
        self._worded: dict[tuple[str, bool], list[Advice]] = {}

    def advice(self, kind: str, inputs: Inputs, tests_left: bool = True) -> list[Advice]:
        """One entry for each topic of one kind, with the chart's values in it."""
        if (worded := self._worded.get((kind, tests_left))) is None:
            worded = self._worded[kind, tests_left] = self._word(kind, tests_left)
        return [_filled(advice, inputs) if "{" in advice.text else advice for advice in worded]

    def _word(self, kind: str, tests_left: bool) -> list[Advice]:
        """The patient's sheet lists the sentences of a topic one by one, so they are not joined."""
        topics: dict[tuple[str, str], list[Entry]] = {}
        for rule in self.rules:
            if rule.says == kind and not rule.avoid:
                topics.setdefault((rule.topic, rule.say if kind == "for_patient" else ""), []).append(rule)
        worded = []
        for (topic, _), rules in topics.items():
            texts = dict.fromkeys(self._text(rule, tests_left) for rule in rules)
            worded.append(Advice(topic, " ".join(texts), "; ".join(dict.fromkeys(rule.source for rule in rules))))
        return [*worded, self._referral] if kind == "recommendations" and self._referral else worded

    def _text(self, rule: Entry, tests_left: bool) -> str:
        text = rule.say if tests_left else rule.if_no_test_left or rule.say
        text = self.formulary.sentence(rule, text) if rule.choices or rule.says == "recommendations" else text
        return _with_dates(text, self._date) if self._date else _TIME.sub(r"\1", text)


def _filled(advice: Advice, inputs: Inputs) -> Advice:
    def value(name: re.Match) -> str:
        return inputs.wording.get(name[1]) or in_words(inputs.values.get(name[1], messages.NOT_RECORDED))

    return Advice(advice.id, PLACEHOLDER.sub(value, advice.text), advice.source)


@functools.lru_cache(maxsize=1024)
def _with_dates(text: str, start: datetime.date) -> str:
    def dated(time: re.Match) -> str:
        from dateutil.relativedelta import relativedelta

        try:
            date = start + relativedelta(**{f"{time[3]}s": int(time[2])})  # type: ignore[arg-type]
        except (ValueError, OverflowError):  # past the year 9999
            return time[1]
        return messages.TIME_AND_DATE.format(time=time[1], date=date.isoformat())

    return _TIME.sub(dated, text)


def _difficulty(rules: Sequence[Entry], levels: Sequence[Level]) -> tuple[Difficulty | None, Advice | None]:
    """The level that the points of the factors reach, and a recommendation if that is the highest level."""
    factors = [rule for rule in rules if rule.says == "difficulty"]
    reached = [level for level in levels if sum(rule.points for rule in factors) >= level.points]
    if not factors or not reached:
        return None, None
    factors = [rule for rule in factors if rule.points] or factors
    level, names = reached[-1], [rule.say for rule in sorted(factors, key=lambda rule: -rule.points)]
    text = messages.DIFFICULTY.format(level=in_words(level.name), factors=listed(names), advice=level.say)
    sources = "; ".join(dict.fromkeys(rule.source for rule in factors))
    return Difficulty(level.name, names), Advice(DIFFICULTY_ADVICE, text, sources) if level is levels[-1] else None


def proviso(assumed: Sequence[str], keys: Mapping[str, Key]) -> list[Advice]:
    """A sentence on the one or two assumptions that matter most, if there are any."""
    chosen = [keys[name] for name in assumed if keys[name].worth_asking][:MAX_ASSUMPTIONS]
    signs, tests = ([key.label for key in chosen if (key.role == "sign") == sign] for sign in (True, False))
    parts = [messages.ASSUMES_ABSENT.format(signs=listed(signs, "or"))] if signs else []
    parts += [messages.ASSUMES_AGREEING.format(tests=", ".join(tests))] if tests else []
    text = messages.ASSUMES.format(assumptions=", and ".join(parts))
    return [Advice(PROVISO, text, messages.ASSUMES_SOURCE)] if chosen else []
