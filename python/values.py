"""What is known of a Python value without running the code: a constant, or a formula over unknown numbers."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

from text import Text

LARGEST_NUMBER = 1 << 63
MOST_ITEMS = 256
LONGEST_FORMULA = 2000


class Unknown:
    """Equal only to itself. `name` is the last word of the expression that gave it."""

    def __init__(self, name: str = "value") -> None:
        self.name = name
        self.is_unevaluated = False  # It is worked out from known values, in a way that is not followed.
        self.members: dict[object, object] = {}

    def member(self, key: object) -> object:
        if key not in self.members:
            self.members[key] = Unknown(key if isinstance(key, str) else self.name)
        return self.members[key]


class Formula(Unknown):
    """An integer or a test, as a C++ expression with a `{}` for each operand."""

    def __init__(self, pattern: str, *operands: object) -> None:
        super().__init__()
        self.pattern = pattern
        self.operands = operands
        self.size: int = len(pattern) + sum(each.size for each in operands if isinstance(each, Formula))


class Inexact(Unknown):
    """A result that C++ would compute differently, though what is then done with it may have a formula."""

    def __init__(self, kind: str, *operands: object) -> None:
        super().__init__()
        self.kind = kind
        self.operands = operands


OPERATORS: dict[type[ast.AST], tuple[Callable[[Any, Any], object], str | None]] = {
    ast.Add: (operator.add, "+"),
    ast.Sub: (operator.sub, "-"),
    ast.Mult: (operator.mul, "*"),
    ast.FloorDiv: (operator.floordiv, "/"),
    ast.Mod: (operator.mod, "%"),
    ast.LShift: (lambda a, b: a << min(b, 64), "<<"),
    ast.RShift: (operator.rshift, ">>"),
    ast.BitAnd: (operator.and_, "&"),
    ast.BitOr: (operator.or_, "|"),
    ast.Div: (operator.truediv, None),
    ast.Pow: (lambda a, b: a**b if abs(b) <= 64 else None, None),
    ast.Eq: (operator.eq, "=="),
    ast.NotEq: (operator.ne, "!="),
    ast.Lt: (operator.lt, "<"),
    ast.LtE: (operator.le, "<="),
    ast.Gt: (operator.gt, ">"),
    ast.GtE: (operator.ge, ">="),
}


def is_constant(value: object) -> bool:
    return value is None or isinstance(value, (int, float)) or (isinstance(value, Text) and not value.hole)


def is_unevaluated(value: object) -> bool:
    return isinstance(value, Unknown) and (
        value.is_unevaluated or any(map(is_unevaluated, getattr(value, "operands", ())))
    )


def formula(pattern: str, *operands: object) -> Unknown:
    made = Formula(pattern, *operands)
    is_whole = all(isinstance(each, (int, Unknown)) and not isinstance(each, Inexact) for each in operands)
    return made if is_whole and made.size <= LONGEST_FORMULA else Unknown()


def rounded_up(dividend: object, divisor: object) -> object:
    return compute(ast.FloorDiv(), compute(ast.Sub(), compute(ast.Add(), dividend, divisor), 1), divisor)


def negated(value: object) -> object:
    if isinstance(value, (int, float)):
        return -value
    if isinstance(value, Inexact) and value.kind == "negated quotient":
        return rounded_up(*value.operands)
    return Inexact("negated", value)


def compute(operation: ast.AST, left: object, right: object) -> object:
    """Applies a binary operator or a comparison to anything but the strings that it would join or format."""
    function, symbol = OPERATORS.get(type(operation), (None, None))
    if function and isinstance(left, (int, float)) and isinstance(right, (int, float)):
        try:
            result = function(left, right)
        except (ArithmeticError, TypeError, ValueError):
            result = None
        return result if isinstance(result, (int, float)) and abs(result) < LARGEST_NUMBER else Unknown()
    if isinstance(operation, (ast.Eq, ast.NotEq, ast.Is, ast.IsNot)) and is_constant(left) and is_constant(right):
        return (left == right) == isinstance(operation, (ast.Eq, ast.Is))
    if isinstance(operation, (ast.In, ast.NotIn)) and isinstance(right, list) and all(map(is_constant, [left, *right])):
        return (left in right) == isinstance(operation, ast.In)
    if isinstance(operation, ast.Add) and (isinstance(left, list) or isinstance(right, list)):
        # An unknown item stands for any number of them.
        items = [item for each in (left, right) for item in (each if isinstance(each, list) else [Unknown("*")])]
        return items if len(items) <= MOST_ITEMS else Unknown()
    if isinstance(operation, ast.Div):
        return Inexact("quotient", left, right)
    if isinstance(operation, ast.FloorDiv) and isinstance(left, Inexact) and left.kind == "negated":
        return Inexact("negated quotient", left.operands[0], right)
    return formula(f"({{}} {symbol} {{}})", left, right) if symbol else Unknown()


def has_length(value: object) -> bool:
    """Whether it is a list whose items are all there, if not all known."""
    return isinstance(value, list) and not any(isinstance(each, Unknown) and each.name == "*" for each in value)


def truth_of(value: object) -> bool | None:
    if isinstance(value, Text):
        return None if value.hole else bool(value.value)
    return bool(value) if is_constant(value) else None


def either(a: object, b: object) -> object:
    """The value that is one of the two."""
    return a if a is b or (is_constant(a) and type(a) is type(b) and a == b) else Unknown()
