"""Works out the value of an expression from its syntax tree. It runs none of the code."""

from __future__ import annotations

import ast
import re
from collections import ChainMap
from typing import NamedTuple

import standard
from formatting import concatenated, fill, with_percent
from libraries import Call, Libraries
from literals import Module
from programs import Kernel
from text import Text
from uses import Uses
from values import (
    MOST_ITEMS,
    Formula,
    Unknown,
    compute,
    either,
    formula,
    has_length,
    is_constant,
    is_unevaluated,
    negated,
    truth_of,
)

# Past this many expressions, no more calls are followed and no more loops are unrolled.
MOST_STEPS = 100_000
STEPS_OF_A_FIELD = 30
# These keep no string, and make no program of one.
ONLY_LOOK = ("print", "len", "hash", "isinstance", "debug", "info", "md5", "sha1", "sha256")
PLACEHOLDER = re.compile(r"[\w@$%#<>{}/*]+")


class Function(NamedTuple):
    node: ast.FunctionDef | ast.AsyncFunctionDef
    module: Module
    scope: ChainMap[str, object]
    defaults: dict[str, object]
    bound: list[object]  # A method's `self`.


def key_of(value: object) -> object:
    """As a key of a dictionary, where "**" stands for any number of unknown ones."""
    return "**" if not is_constant(value) else value.value if isinstance(value, Text) else value


class Expressions:
    def __init__(self) -> None:
        self.module = Module(Text())
        self.scope: ChainMap[str, object] = ChainMap()
        self.conditions: list[object] = []  # That hold where the code now is.
        self.unsettled: set[str] = set()  # Variables and attributes that code elsewhere may change.
        self.libraries = Libraries()
        self.uses = Uses()
        self.new_lists: list[object] | None = None  # Made since the last branch that may not be taken, if any.
        self.known_reads = 0  # Of variables with a known value.
        self.steps = 0

    def call_function(self, function: Function, call: Call) -> object:
        raise NotImplementedError

    def assign(self, target: ast.expr, value: object) -> None:
        if isinstance(target, ast.Name):
            if type(value) is Unknown and value.name == "value":
                value.name = target.id
            self.scope[target.id] = value
        elif isinstance(target, (ast.Tuple, ast.List)):
            fits = not any(isinstance(each, ast.Starred) for each in target.elts)
            for index, each in enumerate(target.elts):
                self.assign(each, self.item_of(value, index) if fits else Unknown())
        elif isinstance(target, ast.Starred):
            self.assign(target.value, Unknown())
        elif isinstance(target, ast.Attribute):
            owner = self.value_of(target.value)
            if isinstance(owner, Unknown):
                owner.members[target.attr] = Unknown() if "." + target.attr in self.unsettled else value
            elif isinstance(owner, Call):  # A launch's configuration.
                owner.positional.clear()
                owner.named[target.attr] = Unknown()
            elif isinstance(owner, list):  # A program's options.
                owner[:] = [Unknown("*")]
        elif isinstance(target, ast.Subscript):
            owner = self.value_of(target.value)
            if isinstance(owner, list):
                owner[:] = [Unknown("*")]
            elif isinstance(owner, dict):
                key = key_of(self.value_of(target.slice))
                owner[key] = either(owner.get(key, value), value)

    def value_of(self, node: ast.expr) -> object:
        self.steps += 1
        known_reads = self.known_reads
        value = getattr(self, f"of_{type(node).__name__.lower()}", self.of_other)(node)
        if isinstance(node, (ast.Name, ast.Attribute)):
            self.known_reads += is_constant(value) or isinstance(value, (list, dict)) or is_unevaluated(value)
        elif type(value) is Unknown and value.name == "value":
            value.is_unevaluated |= self.known_reads > known_reads
        elif isinstance(value, Text) and "__global__" in value.value:
            self.uses.texts.append(value)
        elif isinstance(node, ast.List) and self.new_lists is not None:
            self.new_lists.append(value)
        return value

    def value_if(self, condition: object, node: ast.expr) -> object:
        """Of code that runs only if the condition holds."""
        outer = self.conditions, self.new_lists
        self.conditions = [*self.conditions, condition]
        self.new_lists = self.new_lists if truth_of(condition) else []
        value = self.value_of(node)
        self.conditions, self.new_lists = outer
        return value

    def of_other(self, node: ast.expr) -> object:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr) and not isinstance(node, ast.Lambda):
                self.value_of(child)
        if isinstance(node, ast.Lambda):
            outer = self.scope
            names = (each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg))
            self.scope = outer.new_child({name: Unknown(name) for name in names})
            self.value_of(node.body)
            self.scope = outer
        return Unknown()

    def of_constant(self, node: ast.Constant) -> object:
        if isinstance(node.value, (str, bytes)):
            return self.module.string_of(node, Text.unknown)
        return compute(ast.Add(), node.value, 0) if type(node.value) in (int, float) else node.value

    def of_joinedstr(self, node: ast.JoinedStr) -> object:
        fields = (each for each in node.values if isinstance(each, ast.FormattedValue))

        def fill_field(hole: Text) -> Text:
            field = next(fields, None)
            if not field or field.conversion not in (-1, ord("s")):
                return hole.unknown()
            parts = getattr(field.format_spec, "values", [])
            if not all(isinstance(each, ast.Constant) for each in parts):
                return hole.unknown()
            # Before Python 3.12, the places of a field's nodes are wrong. Read by itself, it has its own.
            outer, source = self.module, f"({ast.unparse(field.value)})"
            self.module = Module(Text(hole.filled(each).pieces[0] for each in source))
            value = self.value_of(ast.parse(source, mode="eval").body)
            self.module = outer
            self.steps += STEPS_OF_A_FIELD
            self.note_fillings([value])
            return fill(hole, value, "".join(each.value for each in parts))

        return self.module.string_of(node, fill_field)

    def note_fillings(self, values: list[object]) -> None:
        """A hole that is left empty is there to take code."""
        for value in values:
            items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
            self.uses.has_other_code |= any(isinstance(each, Text) and not each.value for each in items)

    def of_name(self, node: ast.Name) -> object:
        if node.id in self.unsettled:
            return Unknown(node.id)
        if node.id not in self.scope:
            self.scope.maps[-1][node.id] = Unknown(node.id)
        return self.scope[node.id]

    def of_namedexpr(self, node: ast.NamedExpr) -> object:
        self.assign(node.target, value := self.value_of(node.value))
        return value

    def of_attribute(self, node: ast.Attribute) -> object:
        owner = self.value_of(node.value)
        return owner.member(node.attr) if isinstance(owner, Unknown) else Unknown(node.attr)

    @staticmethod
    def item_of(owner: object, index: object) -> object:
        key = key_of(index)
        if isinstance(owner, list) and has_length(owner) and isinstance(key, int) and -len(owner) <= key < len(owner):
            return owner[key]
        if isinstance(owner, dict) and "**" not in owner and key in owner:
            return owner[key]
        return owner.member(key) if isinstance(owner, Unknown) and isinstance(key, int) else Unknown()

    def of_subscript(self, node: ast.Subscript) -> object:
        return self.item_of(self.value_of(node.value), self.value_of(node.slice))

    def items_of(self, nodes: list[ast.expr]) -> list[object]:
        items: list[object] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                value = self.value_of(node.value)
                items += value if isinstance(value, list) and len(items) < MOST_ITEMS else [Unknown("*")]
            else:
                items.append(self.value_of(node))
        return items

    def of_list(self, node: ast.List | ast.Tuple | ast.Set) -> object:
        return self.items_of(node.elts)

    of_tuple = of_set = of_list

    def of_dict(self, node: ast.Dict) -> object:
        pairs = zip(node.keys, node.values)
        return {key_of(self.value_of(key)) if key else "**": self.value_of(value) for key, value in pairs}

    def of_listcomp(self, node: ast.ListComp | ast.GeneratorExp) -> list[object]:
        def items(loops: list[ast.comprehension], test: object) -> list[object]:
            if not loops:
                return [self.value_if(test, node.elt)]
            passes, made = self.passes_over(self.value_of(loops[0].iter)), []
            for item in passes or [Unknown()]:
                self.assign(loops[0].target, item)
                own = all_of([test, *self.items_of(loops[0].ifs)], is_and=True)
                made += [] if truth_of(own) is False else items(loops[1:], own)
                made += [Unknown("*")] if not passes or truth_of(own) is None else []
            return made

        outer = self.scope
        self.scope = outer.new_child()
        made = items(node.generators, True)
        self.scope = outer
        return made

    of_generatorexp = of_listcomp

    def of_dictcomp(self, node: ast.DictComp) -> object:
        pairs = self.of_listcomp(ast.ListComp(ast.Tuple([node.key, node.value]), node.generators))
        return dict((key_of(each[0]), each[1]) if isinstance(each, list) else ("**", each) for each in pairs)

    def passes_over(self, value: object) -> list[object] | None:
        """The items of a loop that can be unrolled."""
        return value.copy() if isinstance(value, list) and has_length(value) and self.steps < MOST_STEPS else None

    def of_unaryop(self, node: ast.UnaryOp) -> object:
        operand = self.value_of(node.operand)
        if isinstance(node.op, ast.Not):
            return opposite(operand)
        return negated(operand) if isinstance(node.op, ast.USub) else Unknown()

    def of_binop(self, node: ast.BinOp) -> object:
        left, right = self.value_of(node.left), self.value_of(node.right)
        if isinstance(node.op, ast.Mod) and isinstance(left, Text):
            self.note_fillings([right])
            return with_percent(left, right)
        if isinstance(node.op, ast.Add) and (isinstance(left, Text) or isinstance(right, Text)):
            return concatenated([(left, self.module.text_of(node.left)), (right, self.module.text_of(node.right))])
        return compute(node.op, left, right)

    def of_compare(self, node: ast.Compare) -> object:
        operands = self.items_of([node.left, *node.comparators])
        return all_of([compute(*each) for each in zip(node.ops, operands, operands[1:])], is_and=True)

    def of_boolop(self, node: ast.BoolOp) -> object:
        is_and = isinstance(node.op, ast.And)
        value = self.value_of(node.values[0])
        for operand in node.values[1:]:
            value = all_of([value, self.value_if(value if is_and else opposite(value), operand)], is_and=is_and)
        return value

    def of_ifexp(self, node: ast.IfExp) -> object:
        test = self.value_of(node.test)
        if (holds := truth_of(test)) is None:
            return either(self.value_if(test, node.body), self.value_if(opposite(test), node.orelse))
        self.uses.note_unreached([node.orelse if holds else node.body], self.scope)
        return self.value_of(node.body if holds else node.orelse)

    def of_call(self, node: ast.Call) -> object:
        owner: object = None
        if isinstance(node.func, ast.Attribute):
            owner = self.value_of(node.func.value)
            callee = owner.member(node.func.attr) if isinstance(owner, Unknown) else Unknown(node.func.attr)
        else:
            callee = self.value_of(node.func)
        name = callee.name if isinstance(callee, Unknown) else "__call__"
        if name in ("locals", "globals", "vars") and not node.args:
            return {key: value for key, value in self.scope.items() if key not in self.unsettled}

        positional = self.items_of(node.args)
        named: dict[str, object] = {}
        for keyword in node.keywords:
            value = self.value_of(keyword.value)
            named.update({keyword.arg or "**": value} if keyword.arg or not isinstance(value, dict) else value)
        owner = callee if isinstance(callee, Kernel) else owner
        call = Call(name, owner, positional, named, self.module.text_of(node), tuple(self.conditions))
        if isinstance(callee, Function):
            return self.call_function(callee, call)
        return self.result_of(call)

    def result_of(self, call: Call) -> object:
        operands = [*call.positional, *call.named.values()]
        is_sure = self.new_lists is None or any(each is call.owner for each in self.new_lists)
        result = self.libraries.result_of(call)
        result = standard.result_of(call, is_sure) if result is None else result
        if isinstance(call.owner, Text) and call.name in ("format", "substitute", "replace"):
            self.note_fillings(operands)
        # A fix could keep a piece of code from matching.
        finds_code = call.name == "replace" and not PLACEHOLDER.fullmatch(getattr(call.get(0), "value", ""))
        if finds_code or (result is None and call.name not in ONLY_LOOK):
            self.uses.note_escape([call.owner, *operands])
        return Unknown() if result is None else result


def opposite(test: object) -> object:
    return formula("(!{})", test) if truth_of(test) is None else not truth_of(test)


def all_of(operands: list[object], *, is_and: bool) -> object:
    """Python's `and` or `or`. Of unknown operands, it keeps only whether the result is true."""
    first, *rest = operands
    if not rest or truth_of(first) is (not is_and):
        return first
    others = all_of(rest, is_and=is_and)
    if truth_of(first) is not None:
        return others
    if isinstance(others, bool) and others is not is_and:
        return others
    if isinstance(first, Formula) and isinstance(others, (Formula, bool)):
        return formula("({} && {})" if is_and else "({} || {})", first, others)
    either_one = Unknown("test")
    either_one.is_unevaluated = is_unevaluated(first) or is_unevaluated(others)
    return either_one
