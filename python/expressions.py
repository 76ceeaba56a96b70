"""Works out the value of an expression from its syntax tree. It runs none of the code."""

from __future__ import annotations

import ast
from collections import ChainMap
from typing import NamedTuple

import standard
from formatting import concatenated, fill, with_percent
from libraries import Call, Libraries
from literals import Module
from programs import Kernel
from text import Text
from values import MOST_ITEMS, Unknown, compute, either, formula, has_length, is_constant, negated, truth_of

# Past this many expressions, no more calls are followed and no more loops are unrolled.
MOST_STEPS = 200_000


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
        self.kernel_texts: list[Text] = []  # Each string that has a kernel, in the order of their making.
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
        elif isinstance(target, ast.Attribute) and isinstance(owner := self.value_of(target.value), Unknown):
            owner.members[target.attr] = Unknown() if "." + target.attr in self.unsettled else value
        elif isinstance(target, ast.Subscript):
            owner = self.value_of(target.value)
            if isinstance(owner, list):
                owner[:] = [Unknown("*")]
            elif isinstance(owner, dict):
                key = key_of(self.value_of(target.slice))
                owner[key] = either(owner.get(key, value), value)

    def value_of(self, node: ast.expr) -> object:
        self.steps += 1
        value = getattr(self, f"of_{type(node).__name__.lower()}", self.of_other)(node)
        if isinstance(value, Text) and not isinstance(node, ast.Name) and "__global__" in value.value:
            self.kernel_texts.append(value)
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
            return fill(hole, value, "".join(each.value for each in parts))

        return self.module.string_of(node, fill_field)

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

    def of_list(self, node: ast.List | ast.Tuple) -> object:
        return self.items_of(node.elts)

    of_tuple = of_list

    def of_dict(self, node: ast.Dict) -> object:
        pairs = zip(node.keys, node.values)
        return {key_of(self.value_of(key)) if key else "**": self.value_of(value) for key, value in pairs}

    def of_listcomp(self, node: ast.ListComp | ast.GeneratorExp) -> object:
        def items(loops: list[ast.comprehension]) -> list[object]:
            if not loops:
                return [self.value_of(node.elt)]
            passes, made = self.passes_over(self.value_of(loops[0].iter)), []
            for item in passes or [Unknown()]:
                self.assign(loops[0].target, item)
                tests = [truth_of(self.value_of(each)) for each in loops[0].ifs]
                made += [] if False in tests else items(loops[1:])
                made += [Unknown("*")] if not passes or None in tests else []
            return made

        outer = self.scope
        self.scope = outer.new_child()
        made = items(node.generators)
        self.scope = outer
        return made

    of_generatorexp = of_listcomp

    def passes_over(self, value: object) -> list[object] | None:
        """The items of a loop that can be unrolled."""
        return value.copy() if isinstance(value, list) and has_length(value) and self.steps < MOST_STEPS else None

    def of_unaryop(self, node: ast.UnaryOp) -> object:
        operand = self.value_of(node.operand)
        if isinstance(node.op, ast.Not):
            return formula("(!{})", operand) if truth_of(operand) is None else not truth_of(operand)
        return negated(operand) if isinstance(node.op, ast.USub) else Unknown()

    def of_binop(self, node: ast.BinOp) -> object:
        left, right = self.value_of(node.left), self.value_of(node.right)
        if isinstance(node.op, ast.Mod) and isinstance(left, Text):
            return with_percent(left, right)
        if isinstance(node.op, ast.Add) and (isinstance(left, Text) or isinstance(right, Text)):
            return concatenated([(left, self.module.text_of(node.left)), (right, self.module.text_of(node.right))])
        return compute(node.op, left, right)

    def of_compare(self, node: ast.Compare) -> object:
        operands = self.items_of([node.left, *node.comparators])
        return all_of([compute(*each) for each in zip(node.ops, operands, operands[1:])], is_and=True)

    def of_boolop(self, node: ast.BoolOp) -> object:
        return all_of(self.items_of(node.values), is_and=isinstance(node.op, ast.And))

    def of_ifexp(self, node: ast.IfExp) -> object:
        holds = truth_of(self.value_of(node.test))
        if holds is None:
            return either(self.value_of(node.body), self.value_of(node.orelse))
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
        result = self.libraries.result_of(call)
        result = standard.result_of(call) if result is None else result
        return Unknown() if result is None else result


def all_of(operands: list[object], *, is_and: bool) -> object:
    """Python's `and` or `or`. Of unknown operands, it keeps only whether the result is true."""
    first, *rest = operands
    if not rest or truth_of(first) is (not is_and):
        return first
    others = all_of(rest, is_and=is_and)
    is_test = getattr(first, "pattern", None) and (hasattr(others, "pattern") or isinstance(others, bool))
    if truth_of(first) is None:
        return formula("({} && {})" if is_and else "({} || {})", first, others) if is_test else Unknown()
    return others
