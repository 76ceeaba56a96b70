"""Reads the constants that a file imports from other files of its project."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Callable, Mapping

from literals import Module
from text import Text
from values import Unknown, is_constant

LARGEST_MODULE = 1 << 22
# Gives the variables that a module has after its own statements.
ReadModule = Callable[[str, "Importer", Module, ast.Module], Mapping[str, object]]


class Importer:
    def __init__(self, read: ReadModule, unsaved: Mapping[str, bytes]) -> None:
        self.read = read
        self.unsaved = unsaved  # By their paths, the texts to use in the place of those on the disk.
        self.variables: dict[str, Mapping[str, object]] = {}

    def module(self, name: str, level: int, importer: str, written: Text) -> Unknown:
        """`level` counts the dots before the name. Without any, each folder above the importer is tried."""
        folder = importer
        for depth in range(1, importer.count("/") + 1):
            folder = os.path.dirname(folder)
            path = os.path.join(folder, *name.split("."))
            if level in (0, depth) and (os.path.isdir(path) or os.path.isfile(path + ".py")):
                return Package(self, path, written)
        return Unknown(name.rpartition(".")[2])

    def constant(self, file: str, name: str) -> object:
        if not os.path.isfile(file) or os.path.getsize(file) > LARGEST_MODULE:
            return Unknown()
        try:
            with open(file, "rb") as stream:
                data = self.unsaved.get(os.path.realpath(file), stream.read())
            # Most names are functions, for which nothing need be parsed.
            if file not in self.variables and re.search(rb"(?m)^%s *[:=]" % re.escape(name.encode()), data):
                self.variables[file] = {}  # Modules may import each other.
                text = Text.of_file(data)
                self.variables[file] = self.read(file, self, Module(text), ast.parse(text.value))
        except (OSError, SyntaxError, ValueError):
            return Unknown()
        return self.variables.get(file, {}).get(name, Unknown())


class Package(Unknown):
    """A module or a package, by its path without `.py`."""

    def __init__(self, importer: Importer, path: str, written: Text) -> None:
        super().__init__(os.path.basename(path))
        self.importer = importer
        self.path = path
        self.written = written

    def member(self, key: object) -> object:
        if key not in self.members and isinstance(key, str):
            path = os.path.join(self.path, key)
            file = self.path + ("/__init__.py" if os.path.isdir(self.path) else ".py")
            if os.path.isdir(path) or os.path.isfile(path + ".py"):
                self.members[key] = Package(self.importer, path, self.written)
            else:
                self.members[key] = self.brought_in(self.importer.constant(file, key), key)
        return super().member(key)

    def brought_in(self, value: object, name: str) -> object:
        """A string takes the place of the import. Its own kernels are linted in their own file."""
        if isinstance(value, list):
            return [self.brought_in(each, getattr(each, "name", name)) for each in value if each is not value]
        if isinstance(value, Text) and not value.hole:
            return self.written.filled(value.value.replace("__global__", "__device__"))
        return value if is_constant(value) else Unknown(name)
