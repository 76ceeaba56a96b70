"""What becomes of each string that has a kernel. A fix is safe only if every use of its string is known."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from programs import Program
from text import Text

MOST_VARIANTS = 16


def kernels_in(value: object) -> set[int]:
    """The offset in the file of each `__global__`, in a string or in the strings of a list."""
    if isinstance(value, list):
        return set().union(*(kernels_in(each) for each in value if isinstance(each, Text)))
    if not isinstance(value, Text):
        return set()
    return {value.slice(*each.span()).offset for each in re.finditer("__global__", value.value)}


class Uses:
    def __init__(self) -> None:
        self.texts: list[Text] = []  # In the order of their making.
        self.escaped: set[int] = set()
        self.has_other_code = False  # With other constants, the file would build other programs.

    def note_escape(self, values: Iterable[object]) -> None:
        """Code that is not followed gets these values."""
        self.escaped.update(*map(kernels_in, values))

    def note_unreached(self, nodes: Iterable[ast.AST], variables: Mapping[str, object]) -> None:
        for node in (each for root in nodes for each in ast.walk(root)):
            value = variables.get(node.id) if isinstance(node, ast.Name) else getattr(node, "value", None)
            text = value.value if isinstance(value, Text) else value
            self.has_other_code |= isinstance(text, str) and bool(re.search(r";\s*(\n|$)|#define", text))

    def programs(self, compiled: Iterable[Program], variables: Mapping[str, object]) -> list[Program]:
        """Those that are compiled, and each other string with a kernel, in the last form that it takes."""
        programs = []
        variants: Counter[frozenset[int]] = Counter()
        for program in compiled:
            kernels = frozenset(kernels_in(program.source))
            variants[kernels] += 1
            if variants[kernels] == MOST_VARIANTS + 1:
                program.problem = f"it is compiled in more than {MOST_VARIANTS} ways, and the others were not linted"
            if variants[kernels] <= MOST_VARIANTS + 1:
                programs.append(program)
        covered = set().union(*variants)
        for text in reversed(self.texts):
            if not covered.issuperset(kernels_in(text)):
                covered.update(kernels_in(text))
                programs.append(Program(text, is_compiled=False))
        named = {name: kernels_in(value) for name, value in variables.items()}
        for program in programs:
            own = kernels_in(program.source)
            program.has_unseen_use = self.has_other_code or not own.isdisjoint(self.escaped)
            program.variables = [name for name, kernels in named.items() if kernels & own]
        return programs
