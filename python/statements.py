"""Follows a file's statements in order, to learn which strings are compiled and how their kernels are launched."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from expressions import MOST_STEPS, Expressions, Function
from imports import Importer
from libraries import Call
from literals import Module
from programs import Program
from values import Unknown, either, formula, has_length, truth_of

DEEPEST_CALL = 6
MOST_PASSES = 32
Definition = (ast.FunctionDef, ast.AsyncFunctionDef)


def stores_in(nodes: Sequence[ast.AST]) -> Iterator[ast.Name | ast.Attribute]:
    for node in (each for root in nodes for each in ast.walk(root)):
        if isinstance(node, (ast.Name, ast.Attribute)) and not isinstance(node.ctx, ast.Load):
            yield node


class Statements(Expressions):
    def __init__(self, path: str, importer: Importer | None = None) -> None:
        super().__init__()
        self.path = path
        self.importer = importer or Importer(self.variables_of)
        self.functions: list[Function] = []
        self.entered: set[ast.AST] = set()
        self.returned: list[object] = []
        self.depth = 0

    def variables_of(self, path: str, module: Module, tree: ast.Module) -> Mapping[str, object]:
        other = Statements(path, self.importer)
        other.run_modules([(module, tree)])
        return {name: value for name, value in other.scope.items() if name not in other.unsettled}

    def run_modules(self, modules: list[tuple[Module, ast.Module]]) -> None:
        trees = [tree for _, tree in modules]
        nodes = [node for tree in trees for node in ast.walk(tree)]
        stores = Counter("." + each.attr for each in stores_in(trees) if isinstance(each, ast.Attribute))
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
                    self.enter(function, dict(zip(parameters_of(function.node), function.bound)))
        return self.programs()

    def programs(self) -> list[Program]:
        """Those that are compiled, and each other string with a kernel, in the last form that it takes."""
        programs = list(self.libraries.programs.values())
        covered = {offset for program in programs for offset in program.kernel_offsets()}
        for text in reversed(self.kernel_texts):
            program = Program(text, is_compiled=False)
            if not covered.issuperset(offsets := program.kernel_offsets()):
                covered.update(offsets)
                programs.append(program)
        return programs

    def call_function(self, function: Function, call: Call) -> object:
        if self.depth >= DEEPEST_CALL or self.steps > MOST_STEPS:
            return Unknown()
        if not has_length(call.positional) or "**" in call.named:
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
        self.run(function.node.body)
        self.depth -= 1
        result = self.returned[0] if self.returned else Unknown()
        for other in self.returned[1:]:
            result = either(result, other)
        self.module, self.scope, self.conditions, self.returned = outer
        return result

    def run(self, body: Sequence[ast.stmt]) -> bool:
        """Returns whether the code after these statements may be reached."""
        for index, node in enumerate(body):
            if not self.run_one(node):
                self.skim(body[index + 1 :])
                return False
        return True

    def skim(self, body: Sequence[ast.stmt]) -> None:
        """Finds the strings of code that is not reached here. A constant that selects it may be meant to change."""
        for node in (each for root in body for each in ast.walk(root)):
            if isinstance(node, ast.Assign) and isinstance(node.value, (ast.Constant, ast.JoinedStr)):
                self.value_of(node.value)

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
            self.loop(node)
        elif isinstance(node, ast.Assert):
            self.conditions.append(self.value_of(node.test))
        elif isinstance(node, ast.Return):
            self.returned.append(self.value_of(node.value) if node.value else None)
        elif not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Constant):
            self.run_parts(node)
        return not isinstance(node, (ast.Return, ast.Raise, ast.Break, ast.Continue))

    def run_parts(self, node: ast.AST) -> None:
        """Any other statement. The bodies of its handlers and cases may or may not run."""
        for _, field in ast.iter_fields(node):
            parts = field if isinstance(field, list) else [field]
            if parts and isinstance(parts[0], ast.stmt) and isinstance(node, ast.stmt):
                self.run(parts)
            elif parts and isinstance(parts[0], ast.stmt):
                self.branch(Unknown(), parts, [])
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
                instance.members[statement.name] = self.define(statement, [] if is_static else [instance])
            else:
                self.scope = outer.new_child({k: v for k, v in instance.members.items() if isinstance(k, str)})
                self.run_one(statement)
                instance.members.update((k, v) for k, v in self.scope.maps[0].items() if "." + k not in self.unsettled)
                self.scope = outer
        outer[node.name] = instance

    def branch(self, test: object, body: list[ast.stmt], orelse: list[ast.stmt]) -> bool:
        if (holds := truth_of(test)) is not None:
            self.skim(orelse if holds else body)
            return self.run(body if holds else orelse)
        variables, before, conditions = self.scope.maps[0], dict(self.scope.maps[0]), self.conditions
        ways = []
        for condition, statements in ((test, body), (formula("(!{})", test), orelse)):
            variables.clear()
            variables.update(before)
            self.conditions = [*conditions, condition]
            if self.run(statements):
                ways.append((dict(variables), self.conditions))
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

    def loop(self, node: ast.For | ast.While) -> None:
        def forget() -> None:
            self.scope.update({each.id: Unknown(each.id) for each in stores_in([node]) if isinstance(each, ast.Name)})

        conditions = self.conditions
        passes = self.passes_over(self.value_of(node.iter)) if isinstance(node, ast.For) else None
        may_jump = any(isinstance(each, (ast.Break, ast.Continue)) for each in ast.walk(node))
        if isinstance(node, ast.For) and passes and len(passes) <= MOST_PASSES and not may_jump:
            for item in passes:
                self.assign(node.target, item)
                self.run(node.body)
        else:
            forget()
            self.branch(self.value_of(node.test) if isinstance(node, ast.While) else Unknown(), node.body, [])
            forget()
        self.conditions = conditions
        self.branch(Unknown(), node.orelse, [])


def parameters_of(node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[str]:
    """The positional ones come first."""
    others = [*node.args.kwonlyargs, node.args.vararg, node.args.kwarg]
    return [each.arg for each in [*node.args.posonlyargs, *node.args.args, *others] if each]
