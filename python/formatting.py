"""Fills the holes of a string as Python's `%`, `format`, f-strings, `string.Template` and `replace` would."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import count

from text import Text
from values import Unknown, has_length, is_constant

LONGEST_TEXT = 1 << 22


def fill(hole: Text, value: object, spec: str = "", write: Callable[[object, str], str] = format) -> Text:
    """Whole statements keep their own place in the file. A name or a number takes that of the hole."""
    if isinstance(value, Text) and spec in ("", "%s") and (value.hole or re.search("[;\n]", value.value)):
        return value if len(value.value) <= LONGEST_TEXT else hole.unknown()
    if not is_constant(value) or re.search(r"\d{4}", spec):
        return hole.unknown()
    try:
        return hole.filled(write(value.value if isinstance(value, Text) else value, spec))
    except (TypeError, ValueError, OverflowError):
        return hole.unknown()


def bounded(template: Text, pattern: str, replace: Callable[[re.Match[str], Text], Text]) -> Text:
    room = LONGEST_TEXT

    def within_room(match: re.Match[str], hole: Text) -> Text:
        nonlocal room
        filling = replace(match, hole)
        room -= len(filling.value)
        return filling if room >= 0 else hole.unknown()

    return template.rewrite(pattern, within_room)


def with_percent(template: Text, operand: object) -> Text:
    items = iter([operand] if not isinstance(operand, list) else operand if has_length(operand) else [])

    def replace(match: re.Match[str], hole: Text) -> Text:
        if match[0] == "%%":
            return hole.meaning("%")
        value = operand.get(match[1], Unknown()) if isinstance(operand, dict) else next(items, Unknown())
        return fill(hole, value, "%" + match[2], lambda each, spec: spec % (each,))

    return bounded(template.quoted({"%": "%%"}), r"%(?:\(([^)]*)\))?([-#0-9 +.*]*[hlL]?[a-zA-Z%])", replace)


def with_format(template: Text, positional: Sequence[object], named: Mapping[str, object]) -> Text:
    values = {**named, **{str(index): value for index, value in enumerate(positional)}}
    automatic = count()

    def replace(match: re.Match[str], hole: Text) -> Text:
        if match[1] is None:
            return hole.meaning(match[0][0])
        name, _, spec = match[1].partition(":")
        return fill(hole, values.get(name.removesuffix("!s") or str(next(automatic)), Unknown()), spec)

    return bounded(template.quoted({"{": "{{", "}": "}}"}), r"\{\{|\}\}|\{([^{}]*)\}", replace)


def with_template(template: Text, named: Mapping[str, object]) -> Text:
    def replace(match: re.Match[str], hole: Text) -> Text:
        return hole.meaning("$") if match[0] == "$$" else fill(hole, named.get(match[0].strip("${}"), Unknown()))

    return bounded(template.quoted({"$": "$$"}), r"\$(?:\$|\w+|\{\w+\})", replace)


def with_replacement(template: Text, old: object, new: object) -> Text:
    if not isinstance(old, Text) or old.hole or not old.value:
        return Text.join([template, template.unknown()])
    return bounded(template, re.escape(old.value), lambda _, hole: fill(hole, new))


def concatenated(parts: Sequence[tuple[object, Text]]) -> Text:
    """Each value comes with the code that gave it."""
    texts = [value if isinstance(value, Text) else written.unknown() for value, written in parts]
    is_short = sum(len(each.value) for each in texts) <= LONGEST_TEXT
    return Text.join(texts) if is_short else parts[0][1].unknown()
