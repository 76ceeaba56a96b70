"""Finds the CUDA programs in Python files and notebooks, without running them. cudalint starts this.

The input has three fields for each file, with a null byte after each: a mark, its path and its bytes. A file whose mark
is empty is only there to be imported. The output is a JSON list with an object for each other file, which
driver/workspace/PythonPrograms.cpp reads.
"""

from __future__ import annotations

import ast
import json
import os
import re
import sys
import warnings

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("python3 is older than 3.9")

from imports import Importer
from literals import Module
from notebooks import add_magic, add_nvcc_options, cells_of, lines_of, parse_cell
from programs import Program
from statements import Statements
from text import Text

OPT_IN = re.compile("max_dynamic_shared|set_shared_memory_config", re.IGNORECASE)
LONGEST_QUOTE = 40
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def encoded(text: str) -> str:
    """A lone surrogate is no UTF-8."""
    return text.encode(errors="replace").decode()


def describe(program: Program, data: bytes, may_opt_in: bool) -> dict[str, object]:
    pieces = program.text(may_opt_in).pieces
    quotings = list({piece.quoting: None for piece in pieces if piece.quoting is not None})
    hole = program.hole
    written = " ".join(data[hole.offset : hole.end].decode(errors="replace").split()) if hole else ""
    written = written if len(written) <= LONGEST_QUOTE else written[:LONGEST_QUOTE] + "..."
    return {
        "name": encoded(program.name),
        "options": [encoded(each.value) for each in program.options if not each.hole],
        "isWhole": program.is_whole,
        "hasUnseenUse": program.has_unseen_use,
        "variables": program.variables,
        "doubt": encoded(program.doubt),
        "problem": f"its text depends on `{written}`, which is not a constant" if hole else program.problem,
        "problemOffset": hole and hole.offset,
        "quotings": [dict(each) for each in quotings],
        "pieces": [
            {
                "text": encoded(piece.text),
                "offset": piece.offset,
                "length": piece.length,
                "quoting": None if piece.quoting is None else quotings.index(piece.quoting),
            }
            for piece in pieces
        ],
    }


def unread(text: Text, error: Exception) -> dict[str, object]:
    cause = (
        f"{error.msg} at its line {error.lineno}" if isinstance(error, SyntaxError) else str(error) or "it is too deep"
    )
    reason = "Python {}.{} cannot read the code around it: {}".format(*sys.version_info[:2], cause)
    return {"offset": text.offset, "end": text.end, "reason": encoded(reason)}


def read(path: str, data: bytes, unsaved: dict[str, bytes]) -> dict[str, object]:
    file = Text.of_file(data)
    importer = Importer(Statements.variables_of, unsaved)
    programs: list[Program] = []
    modules, failures, lines = [], [], []
    try:
        for number, cell in cells_of(file) if path.endswith(".ipynb") else [(0, file)]:
            for line, (offset, text) in enumerate(lines_of(cell) if number else [], 1):
                lines.append({"cell": number, "line": line, "offset": offset, "text": encoded(text)})
            module = Module(cell)
            try:
                if not number or not add_magic(cell, programs):
                    add_nvcc_options(cell, programs)
                    modules.append((module, parse_cell(module) if number else ast.parse(cell.value)))
            except UNREADABLE as error:
                failures.append(unread(cell, error))
        programs += sorted(Statements(path, importer).read(modules), key=lambda each: each.source.offset)
    except (*UNREADABLE, LookupError, TypeError) as error:
        programs, failures = [], [unread(file, error)]
    may_opt_in = bool(OPT_IN.search(file.value))
    return {
        "programs": [describe(each, data, may_opt_in) for each in programs],
        "unread": failures,
        "lines": lines,
        "imports": [encoded(os.path.realpath(each)) for each in importer.variables],
    }


def main() -> None:
    warnings.simplefilter("ignore")
    fields = iter(sys.stdin.buffer.read().split(b"\0"))
    files = [(bool(is_wanted), os.fsdecode(path), data) for is_wanted, path, data in zip(fields, fields, fields)]
    unsaved = {path: data for _, path, data in files}
    results = [read(path, data, unsaved) for is_wanted, path, data in files if is_wanted]
    print(json.dumps(results))


main()
