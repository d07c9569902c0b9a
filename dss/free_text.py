"""Free text in YAML, where `#30` is a tooth and `# mandible` a fracture, not the start of a comment.

`mask` swaps such characters for stand-ins that mean nothing to a YAML parser, and `unmask` swaps them back.
"""

import re

NOTES = "notes"
"""All of its text is kept, even what looks like a comment."""
PROSE = {
    *("reference", "dentist_diagnosis", "dentist_plan"),
    *("allergies", "allergy", "medicines", "medications", "medication", "meds", "drugs", "conditions", "pmh", "mh"),
    *("title", "phrase", "if_no_test_left", "say", "source", "label", "otherwise", "help"),
}
"""In these, a comment needs two spaces before its `#` and one after."""
PROSE_SECTIONS = {"outputs", "ambiguous", "not_assessed"}
"""The same holds for each value directly under these."""
OPENING_QUOTES, CLOSING_QUOTES = "\u201c\u201e\u2018\xab", "\u201d\u201c\u2019\xbb"

_STAND_INS = {sign: chr(0xFDD0 + n) for n, sign in enumerate("#:&-?")}  # Unicode reserves these for a program's use
_MASK, _UNMASK = str.maketrans(_STAND_INS), str.maketrans({new: old for old, new in _STAND_INS.items()})

_ENTRY = re.compile(r"""( *(?:- +)?)["']?([^\s#:"'][^#:"']*?)["']?[ \t]*:(?:[ \t]+|$)""")
_IN_BRACES = re.compile(rf"([{{,]\s*(?:{'|'.join([NOTES, *PROSE])})\s*:\s+)([^\s\"'{{\[][^,}}]*)", re.IGNORECASE)
_NOT_PLAIN = re.compile(r"""(?:&\S+\s+)?["'{\[|>*]""")
_COMMENT = re.compile(r"(?:^ ?|  |\t)#(?:\s(?!\d)|$)")
_TOOTH_NUMBER = re.compile(r"^( *(?:tooth\s*:\s+[a-z ]*|(?:universal|fdi) +))#(?= ?[0-9a-t]{1,2}\b)", re.IGNORECASE)
_CHART_SIGN = re.compile(r"(?<=:) +[-?](?=\s*(?:[,}#]|$))")
"""As in `percussion: -`, which to YAML starts a list."""
_CURLY = re.compile(rf"[{OPENING_QUOTES}]([^\u201c\u201d\u201e\u2018\xab\xbb]*)[{CLOSING_QUOTES}]")


def mask(text: str) -> str:
    """`text`, with the same lines and columns, in which no free text is cut short."""
    lines = text.split("\n")
    parents: list[tuple[int, str]] = []
    in_text = ""
    for number, line in enumerate(lines):
        if not line.strip():
            continue
        if in_text and len(line) - len(line.lstrip()) > parents[-1][0]:
            lines[number] = _masked(line, in_text)
        elif entry := _ENTRY.match(line.rstrip("\r")):
            indent, name, value = len(entry[1]), entry[2].lower(), line[entry.end() :]
            while parents and parents[-1][0] >= indent:
                parents.pop()
            in_text = name if _is_text(name, parents[-1][1] if parents else "", value.strip()) else ""
            parents.append((indent, name))
            if quoted := _CURLY.match(value):
                value = quoted[0].translate(_MASK) + value[quoted.end() :]
            elif name == NOTES:  # a tooth after a closing quotation mark then gives an error, and is not lost
                value = re.sub(r"^&|#(?=\d)", lambda sign: _STAND_INS[sign[0]], value)
            lines[number] = entry[0] + (_masked(value, name) if in_text else value)
            if name != NOTES and name not in PROSE:
                lines[number] = _CHART_SIGN.sub(lambda sign: sign[0].translate(_MASK), lines[number])
        if "#" in lines[number]:
            line = _TOOTH_NUMBER.sub(rf"\1{_STAND_INS['#']}", lines[number])
            lines[number] = _IN_BRACES.sub(lambda found: found[1] + _masked(found[2], ""), line)
    return "\n".join(lines)


def unmask(text: str) -> str:
    return text if text.isascii() else text.translate(_UNMASK)


def without_curly_quotes(text: str) -> str:
    """A value without the quotation marks that a word processor put round the whole of it."""
    return quoted[1] if not text.isascii() and (quoted := _CURLY.fullmatch(text)) else text


def _is_text(name: str, parent: str, value: str) -> bool:
    if _NOT_PLAIN.match(value):
        return False
    if name == NOTES:
        return True
    if not value or value.startswith("#"):
        return name in PROSE
    return name in PROSE or parent in PROSE_SECTIONS


def _masked(text: str, name: str) -> str:
    end = comment.start() if name != NOTES and (comment := _COMMENT.search(text)) else len(text)
    return text[:end].replace("#", _STAND_INS["#"]) + text[end:]
