"""Follows a file's statements in order, to learn which strings are compiled and how their kernels are launched."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from expressions import MOST_STEPS, Expressions, Function, opposite
from imports import Importer
from libraries import Call
from literals import Module
from programs import Program
from values import Unknown, either, has_length, truth_of

DEEPEST_CALL = 6
MOST_PASSES = 32
NEVER_RETURN = ("exit", "_exit", "abort", "skip", "skipTest", "fail", "xfail")
Definition = (ast.FunctionDef, ast.AsyncFunctionDef)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def stores_in(nodes: Sequence[ast.AST]) -> Iterator[ast.Name | ast.Attribute]:
    for node in (each for root in nodes for each in ast.walk(root)):
        if isinstance(node, (ast.Name, ast.Attribute)) and not isinstance(node.ctx, ast.Load):
            yield node


class Statements(Expressions):
    def __init__(self, path: str, importer: Importer) -> None:
        super().__init__()
        self.path = path
        self.importer = importer
        self.functions: list[Function] = []
        self.entered: set[ast.AST] = set()
        self.returned: list[object] = []
        self.depth = 0

    @staticmethod
    def variables_of(path: str, importer: Importer, module: Module, tree: ast.Module) -> Mapping[str, object]:
        other = Statements(path, importer)
        other.run_modules([(module, tree)])
        return {name: value for name, value in other.scope.items() if name not in other.unsettled}

    def run_modules(self, modules: list[tuple[Module, ast.Module]]) -> None:
        trees = [tree for _, tree in modules]
        nodes = [node for tree in trees for node in ast.walk(tree)]
        stores = Counter("." + each.attr for each in stores_in(trees) if isinstance(each, ast.Attribute))
        classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
        # A class may override what another defines.
        if {getattr(base, "id", "") for each in classes for base in each.bases} & {each.name for each in classes}:
            for member in (member for each in classes for member in each.body):
                own = (
                    [member.name]
                    if isinstance(member, Definition)
                    else [getattr(e, "id", "") for e in stores_in([member])]
                )
                stores.update("." + name for name in own if name != "__init__")
        self.unsettled = {name for name, count in stores.items() if count > 1}
        self.unsettled.update(*(node.names for node in nodes if isinstance(node, (ast.Global, ast.Nonlocal))))
        for self.module, tree in modules:
            self.run(tree.body)

    def read(self, modules: list[tuple[Module, ast.Module]]) -> list[Program]:
        """The programs of a file, or of the cells of a notebook."""
        self.run_modules(modules)
        # A function that the file calls gets its arguments from there, so its callers go first.
        callees = [node.func for _, tree in modules for node in ast.walk(tree) if isinstance(node, ast.Call)]
        called = {getattr(each, "id", None) or getattr(each, "attr", None) for each in callees} - {"__init__"}
        while waiting := [each for each in self.functions if each.node not in self.entered]:
            self.functions = waiting.copy()
            for function in [each for each in waiting if each.node.name not in called] or waiting[:1]:
                if function.node not in self.entered:
                    self.conditions = []
                    self.enter(function, dict(zip(parameters_of(function.node), function.bound)))
        for self.module, tree in modules:
            self.sweep(tree)
        return self.uses.programs(self.libraries.programs.values(), self.scope)

    def sweep(self, node: ast.AST) -> None:
        """Finds the kernels in code that was never reached. A constant that selects it may be meant to change."""
        if not isinstance(node, (ast.Constant, ast.JoinedStr)):
            for child in [] if is_docstring(node) else ast.iter_child_nodes(node):
                self.sweep(child)
        elif any("__global__" in str(getattr(each, "value", "")) for each in ast.walk(node)):
            earlier, self.uses.texts = self.uses.texts, []
            self.value_of(node)
            self.uses.texts += earlier

    def call_function(self, function: Function, call: Call) -> object:
        if self.depth >= DEEPEST_CALL or self.steps > MOST_STEPS:
            return Unknown()
        # A decorator of the file's own may change the arguments.
        decorators = (getattr(getattr(each, "func", each), "id", "") for each in function.node.decorator_list)
        is_wrapped = any(isinstance(function.scope.get(each), Function) for each in decorators)
        if is_wrapped or not has_length(call.positional) or "**" in call.named:
            return self.enter(function, dict(zip(parameters_of(function.node), function.bound)))
        names = [each.arg for each in function.node.args.posonlyargs + function.node.args.args]
        return self.enter(
            function, {**function.defaults, **call.named, **dict(zip(names, function.bound + call.positional))}
        )

    def enter(self, function: Function, arguments: dict[str, object]) -> object:
        outer = self.module, self.scope, self.conditions, self.returned
        self.entered.add(function.node)
        variables = {name: arguments.get(name, Unknown(name)) for name in parameters_of(function.node)}
        self.module, self.scope = function.module, function.scope.new_child(variables)
        self.conditions, self.returned = self.conditions.copy(), []
        self.depth += 1
        ends = self.run(function.node.body)
        self.depth -= 1
        # The caller goes on only if the function's checks have passed.
        conditions: list[object] = outer[2] if self.returned else self.conditions if ends else [False]
        result = self.returned[0] if self.returned else Unknown()
        for other in self.returned[1:]:
            result = either(result, other)
        self.module, self.scope, _, self.returned = outer
        self.conditions = conditions
        return result

    def run(self, body: Sequence[ast.stmt]) -> bool:
        """Returns whether the code after these statements may be reached."""
        for index, node in enumerate(body):
            if not self.run_one(node):
                self.uses.note_unreached(body[index + 1 :], self.scope)
                return False
        return True

    def run_one(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.Assign):
            value = self.value_of(node.value)
            for target in node.targets:
                self.assign(target, value)
        elif isinstance(node, ast.AnnAssign) and node.value:
            self.assign(node.target, self.value_of(node.value))
        elif isinstance(node, ast.AugAssign):
            self.assign(node.target, self.value_of(ast.BinOp(node.target, node.op, node.value)))
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            self.bind_imports(node)
        elif isinstance(node, Definition):
            self.scope[node.name] = self.define(node, [])
        elif isinstance(node, ast.ClassDef):
            self.define_class(node)
        elif isinstance(node, ast.If):
            return self.branch(self.value_of(node.test), node.body, node.orelse)
        elif isinstance(node, (ast.For, ast.While)):
            return self.loop(node)
        elif isinstance(node, ast.Assert):
            test = self.value_of(node.test)
            self.conditions = [*self.conditions, test]
        elif isinstance(node, ast.Return):
            self.returned.append(self.value_of(node.value) if node.value else None)
        elif isinstance(node, ast.With):
            for item in node.items:
                self.run_parts(item)
            # It may swallow an exception, but not a `return`.
            conditions, returns = self.conditions, len(self.returned)
            goes_on = self.run(node.body) or len(self.returned) == returns
            self.conditions = conditions if len(self.returned) == returns else self.conditions
            return goes_on
        elif not is_docstring(node):
            self.run_parts(node)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            return (getattr(node.value.func, "id", None) or getattr(node.value.func, "attr", None)) not in NEVER_RETURN
        return not isinstance(node, (ast.Return, ast.Raise, ast.Break, ast.Continue))

    def run_parts(self, node: ast.AST) -> None:
        """Any other statement. The bodies of its handlers and cases may or may not run."""
        for _, field in ast.iter_fields(node):
            parts = field if isinstance(field, list) else [field]
            if parts and isinstance(parts[0], ast.stmt) and isinstance(node, ast.stmt):
                conditions = self.conditions
                self.run(parts)
                self.conditions = conditions if False in self.conditions else self.conditions
            elif parts and isinstance(parts[0], ast.stmt):
                test = Unknown()
                test.is_unevaluated = not isinstance(node, ast.ExceptHandler)
                self.branch(test, parts, [])
            for part in parts:
                if isinstance(part, ast.expr) and isinstance(getattr(part, "ctx", None), (ast.Store, ast.Del)):
                    self.assign(part, Unknown())
                elif isinstance(part, ast.expr):
                    self.value_of(part)
                elif isinstance(part, ast.AST) and not isinstance(part, ast.stmt):
                    self.run_parts(part)

    def bind_imports(self, node: ast.Import | ast.ImportFrom) -> None:
        written = self.module.text_of(node)
        for each in node.names:
            if isinstance(node, ast.ImportFrom):
                module = self.importer.module(node.module or "", node.level, self.path, written)
                self.scope[each.asname or each.name] = module.member(each.name)
            else:
                name = each.name if each.asname else each.name.partition(".")[0]
                self.scope[each.asname or name] = self.importer.module(name, 0, self.path, written)

    def define(self, node: ast.FunctionDef | ast.AsyncFunctionDef, bound: list[object]) -> Function:
        self.items_of(node.decorator_list)
        positional = node.args.posonlyargs + node.args.args
        pairs = [
            *zip(reversed(positional), reversed(node.args.defaults)),
            *zip(node.args.kwonlyargs, node.args.kw_defaults),
        ]
        defaults = {parameter.arg: self.value_of(default) for parameter, default in pairs if default}
        self.functions.append(Function(node, self.module, self.scope, defaults, bound))
        return self.functions[-1]

    def define_class(self, node: ast.ClassDef) -> None:
        """One object stands for the class and for all of its instances."""
        outer, instance = self.scope, Unknown()
        for statement in node.body:
            if isinstance(statement, Definition):
                is_static = any(getattr(each, "id", "") == "staticmethod" for each in statement.decorator_list)
                method = self.define(statement, [] if is_static else [instance])
                if "." + statement.name not in self.unsettled:
                    instance.members[statement.name] = method
            else:
                self.scope = outer.new_child({k: v for k, v in instance.members.items() if isinstance(k, str)})
                self.run_one(statement)
                instance.members.update((k, v) for k, v in self.scope.maps[0].items() if "." + k not in self.unsettled)
                self.scope = outer
        outer[node.name] = instance

    def branch(self, test: object, body: list[ast.stmt], orelse: list[ast.stmt]) -> bool:
        if (holds := truth_of(test)) is not None:
            self.uses.note_unreached(orelse if holds else body, self.scope)
            return self.run(body if holds else orelse)
        variables, before, conditions = self.scope.maps[0], dict(self.scope.maps[0]), self.conditions
        ways, new_lists = [], self.new_lists
        for condition, statements in ((test, body), (opposite(test), orelse)):
            variables.clear()
            variables.update(before)
            self.conditions, self.new_lists = [*conditions, condition], []
            if self.run(statements):
                ways.append((dict(variables), self.conditions))
        self.new_lists = new_lists
        self.conditions = ways[0][1] if len(ways) == 1 else conditions
        for own, _ in ways:
            variables.update(own)
        if len(ways) == 2:
            (first, _), (second, _) = ways
            for name in first.keys() | second.keys():
                variables[name] = either(first.get(name, second.get(name)), second.get(name, first.get(name)))
        elif ways:
            variables.update({**before, **ways[0][0]})
        return bool(ways)

    def loop(self, node: ast.For | ast.While) -> bool:
        def forget() -> None:
            self.scope.update({each.id: Unknown(each.id) for each in stores_in([node]) if isinstance(each, ast.Name)})

        conditions = self.conditions
        passes = self.passes_over(self.value_of(node.iter)) if isinstance(node, ast.For) else None
        may_jump = any(isinstance(each, (ast.Break, ast.Continue)) for each in ast.walk(node))
        if isinstance(node, ast.For) and passes and len(passes) <= MOST_PASSES and not may_jump:
            for item in passes:
                self.assign(node.target, item)
                if not self.run(node.body):
                    return False
        else:
            forget()
            self.branch(self.value_of(node.test) if isinstance(node, ast.While) else Unknown(), node.body, [])
            forget()
        self.conditions = conditions
        return self.branch(Unknown(), node.orelse, [])


def parameters_of(node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[str]:
    """The positional ones come first."""
    others = [*node.args.kwonlyargs, node.args.vararg, node.args.kwarg]
    return [each.arg for each in [*node.args.posonlyargs, *node.args.args, *others] if each]
