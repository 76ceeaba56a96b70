"""Strings that remember where in a file each of their characters is written."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple, Optional

# How to write the characters that do not stand for themselves. None means that one cannot be written at all.
Quoting = tuple[tuple[str, Optional[str]], ...]


class Piece(NamedTuple):
    text: str
    offset: int  # In the file, in bytes.
    length: int
    quoting: Quoting | None = None  # None where the text is filled in or generated, and so cannot be edited.
    is_hole: bool = False  # The text stands in for a value that is not known.

    def part(self, start: int, end: int) -> Piece:
        if end - start == len(self.text):
            return self
        if self.quoting is not None and len(self.text) == self.length:
            return Piece(self.text[start:end], self.offset + start, end - start, self.quoting)
        return self._replace(text=self.text[start:end], quoting=None)


def composed(inner: dict[str, str | None], outer: Quoting) -> Quoting:
    """The quoting of a text that is written with `inner`, inside one that is written with `outer`."""
    around = dict(outer)
    both = dict(outer)
    for character, written in inner.items():
        parts = [around.get(each, each) for each in written or ""]
        both[character] = None if written is None or None in parts else "".join(filter(None, parts))
    return tuple(both.items())


class Text:
    def __init__(self, pieces: Iterable[Piece] = (), offset: int = 0) -> None:
        self.pieces = tuple(piece for piece in pieces if piece.text)
        self.value = "".join(piece.text for piece in self.pieces)
        self.offset = self.pieces[0].offset if self.pieces else offset
        self._ends = list(accumulate(len(piece.text) for piece in self.pieces))

    @staticmethod
    def of_file(data: bytes) -> Text:
        """A byte that is not UTF-8 becomes one underscore."""
        pieces = []
        for run in re.finditer(rb"[\0-\x7f]+|[\xc2-\xf4][\x80-\xbf]{1,3}|.", data, re.DOTALL):
            text = run[0].decode(errors="ignore") or "_"
            pieces.append(Piece("" if text == "\ufeff" and run.start() == 0 else text, run.start(), len(run[0]), ()))
        return Text(pieces)

    @staticmethod
    def join(parts: Iterable[Text], offset: int = 0) -> Text:
        return Text((piece for part in parts for piece in part.pieces), offset)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and self.value == other.value and self.hole is other.hole

    def __hash__(self) -> int:
        return hash(self.value)

    @property
    def hole(self) -> Piece | None:
        return next((piece for piece in self.pieces if piece.is_hole), None)

    @property
    def end(self) -> int:
        return self.pieces[-1].offset + self.pieces[-1].length if self.pieces else self.offset

    def slice(self, start: int, end: int) -> Text:
        pieces = []
        index = bisect_right(self._ends, start)
        while index < len(self.pieces) and (first := self._ends[index] - len(self.pieces[index].text)) < end:
            pieces.append(self.pieces[index].part(max(start - first, 0), min(end, self._ends[index]) - first))
            index += 1
        return Text(pieces, pieces[0].offset if pieces else self.end)

    def meaning(self, value: str) -> Text:
        """`value`, written as this text. An escape sequence means its character."""
        return Text([Piece(value, self.offset, max(self.end - self.offset, 0), self.pieces[0].quoting)])

    def filled(self, value: str) -> Text:
        """`value`, in the place of this text."""
        return Text([Piece(value, self.offset, max(self.end - self.offset, 0))], self.offset)

    def unknown(self) -> Text:
        return Text([Piece("_", self.offset, max(self.end - self.offset, 0), is_hole=True)])

    def quoted(self, quoting: dict[str, str | None]) -> Text:
        known = {outer: composed(quoting, outer) for outer in {p.quoting for p in self.pieces} if outer is not None}
        pieces = (p if p.quoting is None else p._replace(quoting=known[p.quoting]) for p in self.pieces)
        return Text(pieces, self.offset)

    def rewrite(self, pattern: str, replace: Callable[[re.Match[str], Text], Text]) -> Text:
        """Like `re.sub`. `replace` also gets the text that matched."""
        parts = []
        done = 0
        for match in re.finditer(pattern, self.value, re.DOTALL):
            parts += [self.slice(done, match.start()), replace(match, self.slice(*match.span()))]
            done = match.end()
        return Text.join([*parts, self.slice(done, len(self.value))], self.offset)
