"""Reads Python's string literals. `ast` gives their values, but not where each character is written."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator

from text import Text

LINE_END = r"\r\n?|\n"
ESCAPE = r"\\(?:\r\n|[0-7]{1,3}|x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|.)"
START = re.compile(r"""(?:[\s\\]|#[^\r\n]*)*([a-zA-Z]*)('''|\"\"\"|'|")""")
FIELD_PART = re.compile(r"""'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|.""", re.DOTALL)


def unescape(match: re.Match[str], written: Text) -> Text:
    if re.fullmatch(LINE_END, match[0]):
        return written.meaning("\n")
    try:
        return written.meaning(ast.literal_eval(f'"""{match[0]} """')[:-1])
    except SyntaxError:  # In bytes, \u and \N are no escapes.
        return written


def end_of_field(source: str, start: int) -> int:
    """Of the replacement field whose brace is at `start`."""
    depth = 0
    for part in FIELD_PART.finditer(source, start):
        depth += {"{": 1, "}": -1}.get(part[0], 0)
        if depth == 0:
            return part.end()
    return len(source)


def parts_of(literals: Text, line_end: str) -> Iterator[tuple[Text, bool]]:
    """The values and the replacement fields of adjacent literals, each with whether it is a field."""
    source = literals.value
    position = 0
    while start := START.match(source, position):
        prefix, quote = start[1].lower(), start[2]
        is_raw, has_fields = "r" in prefix, "f" in prefix or "t" in prefix
        quoting: dict[str, str | None] = {
            "\\": None if is_raw else "\\\\",
            quote[0]: None if is_raw else "\\" + quote[0],
            "\n": line_end if len(quote) == 3 else None if is_raw else "\\n",
        }
        if has_fields:
            quoting.update({"{": "{{", "}": "}}"})
        skipped = r"\\[^{}]" if is_raw else r"\\N\{[^}]*\}|\\[^{}]"
        marks = re.compile(f"{skipped}|({quote}" + (r"|\{\{|\}\}|\{)" if has_fields else ")"), re.DOTALL)
        position = done = start.end()
        while mark := marks.search(source, position):
            position = mark.end()
            if not mark[1]:
                continue
            plain = literals.slice(done, mark.start()).quoted(quoting)
            yield plain.rewrite(r"\r\n?" if is_raw else rf"\r\n?|{ESCAPE}(?<!\\$)", unescape), False
            if mark[1] == quote:
                break
            if mark[1] == "{":
                position = end_of_field(source, mark.start())
            written = literals.slice(mark.start(), position)
            yield (written, True) if mark[1] == "{" else (written.quoted(quoting).meaning(mark[1][0]), False)
            done = position


class Module:
    """Some Python code: a file, or a cell of a notebook."""

    def __init__(self, text: Text) -> None:
        self.text = text
        ends = list(re.finditer(LINE_END, text.value))
        self.line_starts = [0, *(end.end() for end in ends), len(text.value)]
        self.line_end = ends[0][0] if ends else "\n"

    def line(self, number: int) -> str:
        return self.text.value[self.line_starts[number - 1] : self.line_starts[number]]

    def text_of(self, node: ast.expr | ast.stmt) -> Text:
        def position(line: int, column: int) -> int:
            before = self.line(line).encode(errors="replace")[:column]
            return self.line_starts[line - 1] + len(before.decode(errors="ignore"))

        start = position(node.lineno, node.col_offset)
        return self.text.slice(start, position(node.end_lineno or node.lineno, node.end_col_offset or 0))

    def string_of(self, node: ast.expr, fill: Callable[[Text], Text]) -> Text:
        """The value of a string literal. `fill` is called for each replacement field in turn."""
        written = self.text_of(node)
        parts = (fill(part) if is_field else part for part, is_field in parts_of(written, self.line_end))
        return Text.join(parts, written.offset)
