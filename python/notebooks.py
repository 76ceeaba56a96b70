"""Reads the cells of a Jupyter notebook, and the programs that their magics write or run."""

from __future__ import annotations

import ast
import copy
import json
import os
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
    notebook = json.loads(re.sub(STRING + r"(\s*:)?", number, file.value))
    if "cells" not in notebook:
        raise ValueError("it is not a notebook of format 4")
    for index, cell in enumerate(notebook["cells"], 1):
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
    words = shlex.split(re.sub(r"(--[\w-]+)=", r"\1 ", magic[2]), comments=True)

    def value_of(*options: str) -> str:
        return next((value for option, value in zip(words, words[1:]) if option in options), "")

    source = cell.slice(magic.end(), len(cell.value))
    name = name_of(words[-1] if "file" in magic[1] and words else value_of("-n", "--name"))
    if name.endswith(".py"):
        return False
    earlier = [each for each in programs if name and each.name == name]
    if earlier and {"-a", "--append"} & set(words):
        earlier[-1].source = Text.join([earlier[-1].source, source.filled("\n"), source])
    elif "__global__" in source.value or re.search(r"\.(cuh?|h|hpp|inl)$", name):
        for each in programs if earlier else []:
            if re.search(rf'#\s*include\s*["<]{re.escape(name)}', each.source.value):
                each.doubt = f"a later cell writes {name} again, and that text was used"
        programs.append(Program(source, name=name))
        programs[-1].options = [cell.filled(each) for each in shlex.split(value_of("-c", "--compiler-args"))]
    return True


def name_of(path: str) -> str:
    """A file outside the notebook's folder is taken to be in it."""
    name = os.path.normpath(path) if path else ""
    return os.path.basename(name).strip(".") if name.startswith(("/", ".")) else name


def add_nvcc_options(cell: Text, programs: list[Program]) -> None:
    """From lines such as `!nvcc -DTILE=32 scan.cu`. A file that is compiled in several ways gives several programs."""
    for command in re.finditer(r"(?m)^\s*!?\s*(?:\S*/)?nvcc ((?:[^\n&;|\\]|\\\n)*)", cell.value):
        words = command[1].replace("\\\n", " ").replace('"', "").replace("'", "").split()
        written = cell.slice(*command.span())
        options = [
            Text.join([written.filled(e), written.unknown()]) if re.search("[${]", e) else written.filled(e)
            for e in words
        ]
        latest = {each.name: each for each in programs}
        for program in [latest[name] for name in map(name_of, words) if name and name in latest]:
            if program.options and program.options != options:
                program = copy.copy(program)
                programs.append(program)
            program.options = options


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
            # What `%time` runs is Python, and must keep its columns.
            if lines[index].lstrip().startswith("%time "):
                lines[index] = lines[index].replace("%time ", "if 1: ", 1)
                continue
            goes_on = lines[index].rstrip().endswith("\\")
            lines[index] = "".join(filter(None, magic.groups())) + "pass\n"
            while goes_on and (index := index + 1) < len(lines):
                goes_on, lines[index] = lines[index].rstrip().endswith("\\"), "\n"
