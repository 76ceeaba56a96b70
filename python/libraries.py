"""What calls to CuPy, PyTorch, PyCUDA and cuda.core say about a program and its launches."""

from __future__ import annotations

import re
from typing import NamedTuple

from formatting import concatenated, fill
from programs import Kernel, Launch, Program
from text import Text
from values import Unknown, has_length, truth_of

TORCH_PREFACE = "#include <torch/types.h>\n#include <cuda.h>\n#include <cuda_runtime.h>\n"
# The fields of cuda.core's ProgramOptions that change what a program means.
OPTION_OF_FIELD = {
    "define_macro": "-D",
    "undefine_macro": "-U",
    "include_path": "-I",
    "pre_include": "--pre-include=",
    "std": "-std=",
    "arch": "-arch=",
}
SWITCH_OF_FIELD = {"use_fast_math": "--use_fast_math", "device_as_default_execution_space": "-default-device"}


class Call(NamedTuple):
    name: str  # Of the function or the method.
    owner: object  # What the method is called on.
    positional: list[object]
    named: dict[str, object]
    written: Text
    conditions: tuple[object, ...]

    def get(self, position: int | None, *names: str, default: object = None) -> object:
        if position is not None and position < len(self.positional):
            return self.positional[position] if has_length(self.positional[: position + 1]) else Unknown()
        return next((self.named[name] for name in (*names, "**") if name in self.named), default)

    def strings(self, value: object, prefix: str = "") -> list[Text]:
        """The items of a list of strings, or a single one."""
        items = value if isinstance(value, list) else [] if value is None else [value]
        return [Text.join([self.written.filled(prefix), fill(self.written, each)]) for each in items]


def program_options(call: Call) -> list[object]:
    options: list[object] = []
    for field, prefix in OPTION_OF_FIELD.items():
        value = call.get(None, field)
        # A pair is one macro and its value.
        if field == "define_macro" and isinstance(value, list):
            is_pair = len(value) == 2 and isinstance(value[0], Text) and value[0].value.isidentifier()
            value = [
                concatenated([(part, call.written) for part in (each[0], call.written.filled("="), each[1])])
                if isinstance(each, list) and len(each) == 2
                else each
                for each in ([value] if is_pair else value)
            ]
        options += call.strings(value, prefix)
    switches = (option for field, option in SWITCH_OF_FIELD.items() if truth_of(call.get(None, field)))
    return [*options, *map(call.written.filled, switches)]


class Libraries:
    def __init__(self) -> None:
        self.programs: dict[object, Program] = {}

    def compile(self, call: Call, source: object, options: list[Text], preface: str = "") -> Program | None:
        if not isinstance(source, Text):
            return None
        program = Program(source)
        program.preface = preface
        program.options = options
        program.is_whole = not any(each.hole and not each.value.startswith(("-I", "-arch")) for each in options)
        if not program.is_whole and re.search(r"#\s*(el)?if", source.value):
            program.doubt = "not all of its compiler options are known"
        program = self.programs.setdefault(program.key, program)
        instantiate(program, call)
        return program

    def result_of(self, call: Call) -> object:
        """None if the call is not one of these libraries'."""
        if isinstance(call.owner, Program) and call.name == "compile":
            instantiate(call.owner, call)
            return call.owner
        if isinstance(call.owner, Program) and call.name in ("get_function", "get_kernel"):
            return kernel_of(call.owner, call.get(0, "name"))
        if isinstance(call.owner, Kernel):
            return use_kernel(call.owner, call)
        if call.name == "ProgramOptions":
            return program_options(call)
        if call.name == "LaunchConfig":
            return call
        if call.name == "launch":
            return launch_with_config(call)
        return self.program_of(call)

    def program_of(self, call: Call) -> object:
        if call.name == "RawKernel":
            program = self.compile(call, call.get(0, "code"), call.strings(call.get(2, "options")))
            return kernel_of(program, call.get(1, "name"))
        if call.name == "RawModule":
            return self.compile(call, call.get(None, "code"), call.strings(call.get(None, "options")))
        if call.name == "Program" and getattr(call.get(1, "code_type"), "value", "c++") == "c++":
            return self.compile(call, call.get(0, "code"), call.strings(call.get(2, "options")))
        if call.name in ("SourceModule", "DynamicSourceModule"):
            options = call.strings(call.get(2, "options")) + call.strings(call.get(None, "include_dirs"), "-I")
            return self.compile(call, call.get(0, "source"), options)
        if call.name == "_compile_kernel":
            options = call.strings(call.get(None, "nvcc_options"))
            options += call.strings(call.get(None, "cuda_include_dirs"), "-I")
            source = lines_of([call.get(None, "header_code"), call.get(0, "kernel_source")], call)
            return kernel_of(self.compile(call, source, options), call.get(1, "kernel_name"))
        if call.name == "load_inline":
            options = call.strings(call.get(None, "extra_cuda_cflags"))
            options += call.strings(call.get(None, "extra_include_paths"), "-I")
            preface = "" if truth_of(call.get(None, "no_implicit_headers")) else TORCH_PREFACE
            program = self.compile(call, lines_of(call.get(2, "cuda_sources"), call), options, preface)
            return program and Unknown()
        return None


def lines_of(sources: object, call: Call) -> object:
    if not isinstance(sources, list):
        return sources
    # What `**` may hold is taken to be no more source.
    known = [each for each in sources if each is not None and each is not call.named.get("**")]
    return concatenated([(part, call.written) for each in known for part in (each, call.written.filled("\n"))])


def instantiate(program: Program, call: Call) -> None:
    for name in call.strings(call.get(None, "name_expressions")):
        if not name.hole and name.value not in program.name_expressions:
            program.name_expressions.append(name.value)


def kernel_of(program: Program | None, name: object) -> object:
    return program and (Kernel(program, name.value) if isinstance(name, Text) and not name.hole else Unknown())


def use_kernel(kernel: Kernel, call: Call) -> object:
    if call.name == "prepare":
        return kernel
    if call.name == "prepared_call":
        shared, arguments = call.get(None, "shared_size", default=0), call.positional[2:]
        operands: tuple[object, object, object, object] = call.get(0), call.get(1), shared, arguments
    elif call.name != "__call__":
        return None
    elif "block" in call.named and "args" not in call.named:
        # PyCUDA takes the kernel's arguments first.
        operands = (
            call.get(None, "grid", default=1),
            call.named["block"],
            call.get(None, "shared", default=0),
            call.positional,
        )
    else:
        operands = call.get(0, "grid"), call.get(1, "block"), call.get(3, "shared_mem", default=0), call.get(2, "args")
    Launch(kernel.name, *operands, call.conditions, call.written).add_to(kernel.program)
    return None


def launch_with_config(call: Call) -> object:
    """cuda.core's `launch`, whose order of operands depends on its version."""
    config = next((each for each in call.positional[:2] if isinstance(each, Call)), None)
    for position, kernel in enumerate(call.positional[:3]):
        if config and isinstance(kernel, Kernel):
            # With clusters, the grid counts those.
            grid = config.get(0, "grid") if config.get(None, "cluster") is None else Unknown()
            block, shared = config.get(None, "block"), config.get(None, "shmem_size") or 0
            arguments = call.positional[max(position + 1, 2) :]
            Launch(kernel.name, grid, block, shared, arguments, call.conditions, call.written).add_to(kernel.program)
    return None
