"""A CUDA program in a string, and its launches from Python, which are written as host code after it."""

from __future__ import annotations

import re
from typing import NamedTuple

from text import Text
from values import Formula, Unknown, has_length, is_unevaluated, truth_of

# A Python argument takes the type of the kernel's parameter. Only an integer keeps its value.
SUPPORT = """
template <class T> T cudalintUnknown();
struct CudalintArgument {
  long long value;
  template <class T> operator T() const {
    if constexpr (__is_integral(T)) return value; else return cudalintUnknown<T>();
  }
};
"""


class Launch(NamedTuple):
    kernel: str
    grid: object
    block: object
    shared_bytes: object
    arguments: object
    conditions: tuple[object, ...]
    call: Text

    def add_to(self, program: Program) -> None:
        if any(truth_of(each) is False for each in self.conditions):
            return
        # A test that is not understood may be what rules these values out.
        is_sure = not any(map(is_unevaluated, self.conditions))
        unknown = Launch(self.kernel, Unknown(), Unknown(), Unknown(), Unknown(), (), self.call)
        program.launches.append(self if is_sure else unknown)

    def host_code(self, name: str, may_opt_in: bool) -> str:
        variables: dict[object, str] = {}

        def number(value: object) -> str:
            if isinstance(value, int):
                return f"{int(value)}LL"
            if isinstance(value, Formula):
                return value.pattern.format(*map(number, value.operands))
            unknown = value if isinstance(value, Unknown) else Unknown()
            word = re.sub(r"\W", "", unknown.name, flags=re.ASCII) or "value"
            while unknown not in variables:
                word += "_"
                if word not in variables.values():
                    variables[unknown] = word
            return variables[unknown]

        def shape(value: object) -> str:
            if isinstance(value, list) and has_length(value):
                return f"dim3({', '.join(map(number, value))})"
            return number(value) if isinstance(value, (int, Formula)) else "cudalintUnknown<dim3>()"

        shared = number(self.shared_bytes)
        operands = f"{shape(self.grid)}, {shape(self.block)}, {shared}"
        if isinstance(self.arguments, list) and has_length(self.arguments):
            arguments = ", ".join(f"CudalintArgument{{{number(each)}}}" for each in self.arguments)
            launch = f"{self.kernel}<<<{operands}>>>({arguments});"
        else:
            launch = f"cudaLaunchKernel((const void *)&{self.kernel}, {shape(self.grid)}, {shape(self.block)}, "
            launch += f"cudalintUnknown<void **>(), {shared}, 0);"
        if may_opt_in:
            launch += f" cudaFuncSetAttribute({self.kernel}, cudaFuncAttributeMaxDynamicSharedMemorySize, {shared});"
        tests = "".join(f"if (!{number(each)}) return; " for each in self.conditions if isinstance(each, Formula))
        inputs = "".join(f"const long long {each} = cudalintUnknown<long long>(); " for each in variables.values())
        return f"void {name}() {{ {inputs}{tests}{launch} }}\n"


class Program:
    def __init__(self, source: Text, *, name: str = "", is_compiled: bool = True) -> None:
        self.source = source
        self.name = name  # Of the file that a cell writes.
        self.is_whole = is_compiled  # The code shows all that it is compiled with.
        self.problem = ""  # Why it is not linted.
        self.doubt = ""  # Why a fault in it may not be one of the real program.
        self.has_unseen_use = False
        self.variables: list[str] = []  # By which other files can import its text.
        self.preface = ""
        self.options: list[Text] = []
        self.name_expressions: list[str] = []
        self.launches: list[Launch] = []

    @property
    def key(self) -> object:
        return self.source.pieces, self.name, self.preface, tuple(each.value for each in self.options)

    @property
    def hole(self) -> Text | None:
        """What keeps the program from being known. An option matters only if it defines a macro that is used."""
        for text in [self.source, *self.options]:
            macro = re.match(r"(?:-D|--define-macro=) *(\w+)", text.value)
            if text.hole and (text is self.source or (macro and macro[1] in self.source.value)):
                return Text([text.hole])
        return None

    def text(self, may_opt_in: bool) -> Text:
        def generated(code: str, place: Text) -> Text:
            return Text(offset=place.offset).filled(code)

        parts = [generated(self.preface, self.source), self.source]
        if any(each.value in ("-default-device", "--device-as-default-execution-space") for each in self.options):
            opening, closing = (f"\n#pragma clang force_cuda_host_device {word}\n" for word in ("begin", "end"))
            parts = [generated(opening, self.source), *parts, generated(closing, self.source)]
        if self.launches or self.name_expressions:
            uses = "".join(f"void cudalintUse{i}() {{ (void)&{e}; }}\n" for i, e in enumerate(self.name_expressions))
            parts.append(generated(f"\n{SUPPORT}{uses}", self.source))
        seen = set()
        for index, launch in enumerate(self.launches):
            if (code := launch.host_code("", may_opt_in)) not in seen:
                seen.add(code)
                parts.append(generated(launch.host_code(f"cudalintLaunch{index}", may_opt_in), launch.call))
        return Text.join(parts)


class Kernel(NamedTuple):
    program: Program
    name: str
