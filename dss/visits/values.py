"""One value of a visit file, as people write it."""

import datetime
import fnmatch
import re
from collections.abc import Mapping

from dss.errors import InputError
from dss.knowledge.history_words import history_words
from dss.knowledge.vocabulary import NOT_POSSIBLE, Key, Vocabulary
from dss.yaml_reader import as_number, name_of

_OUT_OF_TEN = re.compile(r"([\d.,]+)\s*(?:/|out of)\s*10", re.IGNORECASE)
_WITH_UNIT = re.compile(r"([-+]?[\d.,]*\d(?:e[-+]?\d+)?)\s*(.*)", re.DOTALL)
_WITH_MEASURE = re.compile(r"([^\d]*?)(?:\s+for)?[\s,(]*(\d[\d.,]*\s*[a-z]+)\)?", re.IGNORECASE)
_ABOUT = re.compile(r"(?:~|\b(?:about|approx\.?|around)\b)\s*(?=\d)", re.IGNORECASE)
_RANGE = re.compile(r"(?<![\d.,/-])(\d{1,3}) ?(?:[-\u2013]|to) ?(\d{1,3})(?= ?(?:/ ?10|s|secs?|seconds|mm)\b)")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d?(-|\. )[a-z]{3}|[a-z]{3}-\d\d?", re.IGNORECASE)
_POCKETS = re.compile(r"\d\d?(?:[, /]+\d\d?){2,5}")


def as_one_number(key: Key, text: str) -> str:
    """One number for "about 30 s", for a range such as "6-7/10", and for the pockets round a tooth."""
    pair = re.fullmatch(r"((\d\d?),(\d\d?))\s*(?:mm)?", text) if key.numbers else None
    if pair and word_for(as_number(pair[1]), key.numbers) != word_for(max(int(pair[2]), int(pair[3])), key.numbers):
        raise InputError(f"{key.name}: '{text}' could be one number or two; write the larger, or a decimal point")
    if key.numbers and _POCKETS.fullmatch(text):
        return max(re.findall(r"\d+", text), key=int)
    return _RANGE.sub(lambda ends: f"{(int(ends[1]) + int(ends[2])) / 2:g}", _ABOUT.sub("", text))


def split_measure(key: Key, text: str) -> tuple[str, str]:
    """A value and the measure after it, as in "lingering 30 s". Of a yes-or-no key, a measure alone means yes."""
    match = _WITH_MEASURE.fullmatch(text) if key.measured_by else None
    if match and (match[1] or "yes" in key.values):
        return match[1] or ("yes" if re.search("[1-9]", match[2]) else "no"), match[2]
    return text, ""


def read_value(key: Key, text: str, vocabulary: Vocabulary) -> str | float:
    spelling = name_of(text)
    if spelling in key.synonyms:
        return key.synonyms[spelling]
    if spelling == NOT_POSSIBLE and (key.role != "sign" or key.number):
        return NOT_POSSIBLE
    if key.number:
        return read_number(key, text)
    if (score := score_out_of_ten(text)) is not None and (value := word_for(score, key.out_of_ten)):
        return value
    if (size := re.fullmatch(r"([\d.,]*\d)\s*(?:mm)?", text)) and (value := word_for(as_number(size[1]), key.numbers)):
        return value
    if patterns := [pattern for pattern in key.synonyms if "*" in pattern and fnmatch.fnmatchcase(spelling, pattern)]:
        return key.synonyms[patterns[0]]
    if key.codes and key.name in history_words(vocabulary).read(text).keys:  # as in "anticoagulants: warfarin"
        return "yes"
    options = [*key.values, *(["a score such as 7/10"] if key.out_of_ten else [])]
    how = f"write one of: {', '.join(options)}; or leave it empty if it was not recorded"
    if key.out_of_ten and _DATE.fullmatch(text):
        raise InputError(f"{key.name} is the date '{text}', as a spreadsheet makes of 6/10; write '6 out of 10'")
    if spelling in vocabulary.ambiguous:
        raise InputError(f"'{key.name}: {text}' is ambiguous: {vocabulary.ambiguous[spelling]}; {how}")
    raise InputError(f"{key.name} cannot be '{text}'; {how}. {key.help}".removesuffix(". "))


def score_out_of_ten(text: str) -> float | None:
    return as_number(score[1]) if (score := _OUT_OF_TEN.fullmatch(text)) else None


def word_for(number: float, tops: Mapping[str, float]) -> str | None:
    """The first value whose top is at least `number`."""
    return next((value for value, top in tops.items() if number <= top), None)


def read_number(key: Key, text: str) -> float:
    assert key.number
    low, high = key.number.low, key.number.high
    expected = f"{key.name} must be a number from {low:g} to {high:g}, found '{text}'. {key.help}".strip()
    match = _WITH_UNIT.fullmatch(text.lower())
    unit = next((u for u in ("", *key.units) if match and fnmatch.fnmatchcase(match[2].replace(" ", ""), u)), None)
    if not match or unit is None:
        raise InputError(expected)
    times, plus = key.units.get(unit, (1, 0))
    value = round(as_number(match[1]) * times + plus, 3 if unit else 12)
    if not low <= value <= high:
        raise InputError(expected)
    return value


def read_date(text: str) -> datetime.date:
    """A date with a four-digit year, in any form that cannot be read in two ways."""
    if text.lower() == "today":
        return datetime.date.today()
    how = "write it as year-month-day, such as 2027-01-31"
    if year_first := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", text):
        try:
            return datetime.date(*map(int, year_first.groups()))
        except ValueError:
            raise InputError(f"'{text}' is no date; {how}") from None
    from dateutil import parser

    # Two defaults show whether a part is missing, and two orders whether day and month could be swapped.
    defaults = (datetime.datetime(2000, 1, 1), datetime.datetime(2001, 3, 2))
    try:
        first, second = (parser.parse(text, default=d, dayfirst=d.day == 1, ignoretz=True).date() for d in defaults)
    except (ValueError, OverflowError):
        raise InputError(f"'{text}' is no date; {how}") from None
    if first != second or str(first.year) not in text:
        raise InputError(f"the date '{text}' is ambiguous; {how}")
    return first
