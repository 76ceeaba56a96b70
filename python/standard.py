"""What calls to Python's own functions and methods give, where their operands are known."""

from __future__ import annotations

import ast
import math

from formatting import concatenated, fill, with_format, with_replacement, with_template
from libraries import Call
from text import Text
from values import MOST_ITEMS, Inexact, Unknown, compute, formula, has_length, is_constant, rounded_up

# These change only white space, which means nothing in a program, or they change the type.
KEEP_TEXT = ("strip", "lstrip", "rstrip", "encode", "decode", "dedent", "cleandoc", "Template", "str")
KEEP_INTEGER = ("int", "int32", "int64", "uint32", "uint64", "intc", "uintc", "intp", "uintp", "c_int", "c_size_t")


def of_text(text: Text, call: Call) -> object:
    if call.name == "format":
        return with_format(text, call.positional if has_length(call.positional) else [], call.named)
    if call.name in ("substitute", "safe_substitute", "format_map"):
        mapping = call.get(0)
        named = {**(mapping if isinstance(mapping, dict) else {}), **call.named}
        return with_format(text, [], named) if call.name == "format_map" else with_template(text, named)
    if call.name == "replace" and len(call.positional) == 2:
        return with_replacement(text, *call.positional)
    if call.name == "split" and not call.positional and not text.hole and "__global__" not in text.value:
        return [text.filled(word) for word in text.value.split()[:MOST_ITEMS]]
    if call.name == "join" and isinstance(items := call.get(0), list):
        return concatenated([(part, call.written) for each in items for part in (text, each)][1:])
    return text if call.name in KEEP_TEXT and (call.name.endswith("code") or not call.positional) else None


def of_collection(owner: list[object] | dict[object, object], call: Call, is_sure: bool) -> object:
    first = call.get(0)
    if isinstance(owner, dict) and call.name in ("keys", "values", "items") and "**" not in owner:
        pairs = [[call.written.filled(key) if isinstance(key, str) else key, value] for key, value in owner.items()]
        return pairs if call.name == "items" else [pair[call.name == "values"] for pair in pairs]
    if call.name == "copy":
        return owner.copy()
    if isinstance(owner, list) and call.name in ("append", "extend") and len(owner) < MOST_ITEMS:
        added = [first] if call.name == "append" else first
        owner += added if isinstance(added, list) and is_sure else [Unknown("*")]
        return Unknown() if is_sure else None
    elif isinstance(owner, list) and call.name not in ("index", "count"):
        owner[:] = [Unknown("*")]
    elif isinstance(owner, dict) and call.name != "get":
        owner.clear()
        owner["**"] = Unknown()
    return None


def of_numbers(call: Call) -> object:
    first, operands = call.get(0), call.positional
    if call.name in (*KEEP_INTEGER, "ceil") and len(operands) == 1:
        if isinstance(first, (int, float)):
            return math.ceil(first) if call.name == "ceil" else int(first)
        if isinstance(first, Inexact) and first.kind == "quotient":
            return rounded_up(*first.operands) if call.name == "ceil" else compute(ast.FloorDiv(), *first.operands)
        return first if isinstance(first, Unknown) else None
    if call.name in ("min", "max") and len(operands) == 2:
        is_first = compute(ast.Lt() if call.name == "min" else ast.Gt(), *operands)
        return operands[not is_first] if isinstance(is_first, bool) else formula("({} ? {} : {})", is_first, *operands)
    bounds = [each for each in operands if isinstance(each, int)]
    if call.name == "range" and bounds == operands and 1 <= len(bounds) <= 3 and bounds[2:] != [0]:
        items = list(range(*bounds)[: MOST_ITEMS + 1])
        return items if len(items) <= MOST_ITEMS else None
    return None


def result_of(call: Call, is_sure: bool) -> object:
    """None if it is not known. `is_sure` if the call is made whenever its owner exists."""
    first = call.get(0)
    if isinstance(call.owner, Text):
        return of_text(call.owner, call)
    if isinstance(call.owner, (list, dict)):
        return of_collection(call.owner, call, is_sure)
    if call.name in KEEP_TEXT and isinstance(first, Text):
        return first
    if call.name == "str" and is_constant(first):
        return fill(call.written, first)
    if call.name in ("list", "tuple") and isinstance(first, list):
        return first.copy()
    if call.name == "dict" and not call.positional:
        return dict(call.named)
    if call.name == "len" and isinstance(first, list) and has_length(first):
        return len(first)
    if call.name == "len" and isinstance(first, Unknown):
        return first.member("len")
    lists = [each for each in call.positional if isinstance(each, list) and has_length(each)]
    if call.name == "zip" and len(lists) == len(call.positional):
        return [list(each) for each in zip(*lists)]
    return of_numbers(call)
