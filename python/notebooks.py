"""Reads the cells of a Jupyter notebook, and the programs that their magics write or run."""

from __future__ import annotations

import ast
import json
import re
import shlex
from collections.abc import Iterator

from literals import Module
from programs import Program
from text import Text

STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
ESCAPE = r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\."
MAGIC_LINE = re.compile(r"(\s*)(?:[\w, ]+= *)?[!%?]|(\s*)(?:pip|conda|cd|ls) |(\s*)[\w.]+\?")


def cell_text(file: Text, spans: list[tuple[int, int]]) -> Text:
    """Joins a cell's strings. A line's end takes in the quotes and the comma after it, so that an edit can span it."""
    between = file.value[spans[0][1] - 1 : spans[1][0] + 1] if len(spans) > 1 else ""
    quoting: dict[str, str | None] = {'"': '\\"', "\\": "\\\\", "\t": "\\t", "\r": "\\r", "\n": "\\n" + between}
    body = file.slice(spans[0][0] + 1, spans[-1][1] - 1).quoted(quoting)

    def unescape(match: re.Match[str], written: Text) -> Text:
        return written.meaning(json.loads(f'"{match[1] or ""}"'))

    return body.rewrite(rf'({ESCAPE})(?:"\s*,\s*")?|"\s*,\s*"', unescape)


def cells_of(file: Text) -> Iterator[tuple[int, Text]]:
    """Each code cell, with its number among all cells."""
    spans: list[tuple[int, int]] = []

    def number(match: re.Match[str]) -> str:
        spans.append(match.span())
        return match[0] if match[1] else f"[{len(spans) - 1}]"

    # `json` gives no places, so it reads the notebook with a number in the place of each string but the keys.
    for index, cell in enumerate(json.loads(re.sub(STRING + r"(\s*:)?", number, file.value))["cells"], 1):
        start, end = spans[cell["cell_type"][0]]
        strings = [each[0] if isinstance(each, list) else each for each in cell["source"]]
        if file.value[start:end] == '"code"' and strings:
            yield index, cell_text(file, [spans[each] for each in strings])


def lines_of(cell: Text) -> list[tuple[int, str]]:
    """The offset in the file, and the text."""
    lines = re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", cell.value)
    return [(cell.slice(*line.span()).offset, line[1]) for line in lines if line[0]]


def add_magic(cell: Text, programs: list[Program]) -> bool:
    """Adds the program of a cell such as `%%writefile scan.cu` or `%%cuda`. Returns whether it is one."""
    magic = re.match(r"\s*%%(writefile|file|cuda|cu|cuda_group_save)\b([^\r\n]*)(?:\r\n?|\n)", cell.value)
    if not magic:
        return False
    words = shlex.split(magic[2], comments=True)

    def value_of(*options: str) -> str:
        return next((value for option, value in zip(words, words[1:]) if option in options), "")

    source = cell.slice(magic.end(), len(cell.value))
    name = words[-1] if "file" in magic[1] and words else value_of("-n", "--name")
    name = name.rpartition("/")[2]
    if name.endswith(".py"):
        return False
    earlier = [each for each in programs if each.name == name]
    if earlier and {"-a", "--append"} & set(words):
        earlier[-1].source = Text.join([earlier[-1].source, source.filled("\n"), source])
    elif not name or re.search(r"\.(cuh?|h|hpp|cpp|inl)$", name):
        programs.append(Program(source, name=name))
        programs[-1].options = [cell.filled(each) for each in shlex.split(value_of("-c", "--compiler-args"))]
    return True


def parse_cell(module: Module) -> ast.Module:
    """Lines that only IPython understands are passed over."""
    lines = [module.line(number) for number in range(1, len(module.line_starts))]
    while True:
        try:
            return ast.parse("".join(lines))
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            if not (magic := MAGIC_LINE.match(lines[index])):
                raise
            lines[index] = "".join(filter(None, magic.groups())) + "pass\n"
