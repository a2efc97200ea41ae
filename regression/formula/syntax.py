"""From text to a tree and back, with R's precedence of operators."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from regplane.regression.errors import InputError
from regplane.regression.lazy import cached_property

MAX_LETTERS = 10_000
MAX_NESTING = 30
MAX_HEIGHT = 150
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# How tightly each operator binds.
BINARY = {
    **{"~": 1, "|": 2, "&": 3, **dict.fromkeys(COMPARISONS, 5)},
    **{"+": 6, "-": 6, "*": 7, "/": 7, "%in%": 8, ":": 9, "^": 11},
}
UNARY = {"!": 4, "-": 10, "+": 10}
TRUTH_VALUES = {"TRUE": 1.0, "FALSE": 0.0}
_SYNONYMS = {"**": "^", "&&": "&", "||": "|", "−": "-", "∼": "~", "˜": "~"}
_IN_WORDS = {"and": "&", "or": "|", "in": "%in%"}
_NAME = r"(?:[^\W\d]|\.(?!\d))[\w.]*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)|(?P<word>{_NAME})
    |(?P<name>`(?:[^`\\]|\\.)*`)|(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”|‘[^’]*’)
    |(?P<sign>%in%|\*\*|&&|\|\||[=!<>]=|[-−+*/^:~∼˜|&!<>=(),])|(?P<stray>\S)""",
    re.VERBOSE | re.DOTALL,
)

Kind = Literal["name", "dot", "number", "text", "call", "argument", "operator", "brackets"]
Span = tuple[int, int]


class Mistake(InputError):
    """`span` says where it is in the text, and `replacement` what may have been meant there."""

    def __init__(self, cause: str, span: Span, replacement: str = "") -> None:
        super().__init__(f"{cause} Did you mean {replacement}?" if replacement else cause)
        self.span, self.replacement = span, replacement


@dataclass(frozen=True)
class Node:
    kind: Kind
    text: str = ""
    parts: tuple["Node", ...] = ()
    span: Span = field(default=(0, 0), compare=False)
    # Of a number. Binding also gives one to a level, a date, a mean and a standard deviation.
    value: float | None = field(default=None, compare=False)

    def is_call(self, *functions: str) -> bool:
        return self.kind == "call" and self.text in functions

    def is_operator(self, *signs: str) -> bool:
        return self.kind == "operator" and self.text in signs

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.parts)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.text for node in self.walk() if node.kind == "name"))

    @cached_property
    def height(self) -> int:
        return 1 + max((part.height for part in self.parts), default=0)

    def __str__(self) -> str:
        """As R prints it."""
        parts = [str(part) for part in self.parts]
        match self.kind:
            case "name":
                return quoted(self.text)
            case "text":
                return in_quotes(self.text, '"')
            case "call" | "brackets":
                return f"{self.text}({', '.join(parts)})"
            case "argument":
                return f"{self.text} = {parts[0]}"
            case "operator" if len(parts) == 2:
                return (self.text if self.text in "/^:" else f" {self.text} ").join(parts)
        return self.text + "".join(parts)


def name(text: str) -> Node:
    return Node("name", text)


def number(value: float) -> Node:
    return Node("number", repr(float(value)).removesuffix(".0"), value=value)


def call(function: str, *arguments: Node) -> Node:
    return Node("call", function, arguments)


def operation(sign: str, *operands: Node) -> Node:
    return Node("operator", sign, operands)


def bracketed(node: Node) -> Node:
    return Node("brackets", "", (node,)) if node.kind == "operator" else node


def in_quotes(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, f"\\{mark}") + mark


def quoted(column: str) -> str:
    """A column's name as it stands in a formula."""
    plain = re.fullmatch(_NAME, column) and column not in (".", *TRUTH_VALUES)
    return column if plain else in_quotes(column, "`")


@lru_cache(256)
def parse(text: str) -> Node:
    if len(text) > MAX_LETTERS:
        cause = f"It is longer than the limit of {MAX_LETTERS:,} characters."
        raise Mistake(cause, (MAX_LETTERS, len(text)))
    parser = _Parser(text)
    tree = parser.expression(0, 0)
    parser.expect("", None)
    return tree


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    span: Span

    @property
    def sign(self) -> str | None:
        return _SYNONYMS.get(self.text, self.text) if self.kind == "sign" else None


class _Parser:
    def __init__(self, text: str) -> None:
        found = [_Token(m.lastgroup or "", m[0], m.span()) for m in _TOKEN.finditer(text)]
        for token in found:
            if token.kind == "stray" and token.text in "`\"'“‘":
                raise Mistake(f"This {token.text} is never closed.", token.span)
            if token.kind == "stray":
                advice = "A name with such a character goes in backticks, as in `cost ($)`."
                raise Mistake(f"“{token.text}” has no meaning here. {advice}", token.span)
        # In reverse, so that the next one is on top. An empty sign marks the end.
        self._tokens = [_Token("sign", "", (len(text), len(text))), *reversed(found)]

    def expression(self, tightness: int, depth: int) -> Node:
        left = self._operand(depth)
        while BINARY.get(sign := self._tokens[-1].sign or "", 0) > tightness:
            self._tokens.pop()
            # A power groups from the right, and all else from the left.
            right = self.expression(UNARY["-"] if sign == "^" else BINARY[sign], depth + 1)
            left = Node("operator", sign, (left, right), (left.span[0], right.span[1]))
            if left.height > MAX_HEIGHT:
                raise Mistake(f"More than {MAX_HEIGHT} parts are joined here.", right.span)
        return left

    def expect(self, sign: str, opening: _Token | None) -> int:
        token = self._tokens.pop()
        if token.sign == sign:
            return token.span[1]
        if opening and token.sign == "":
            raise Mistake("This bracket is never closed.", opening.span)
        if token.sign == ")":
            raise Mistake("This bracket was never opened.", token.span)
        if token.sign == "=":
            raise Mistake("Equality is written with two signs.", token.span, "==")
        if token.sign == ",":
            raise Mistake("A comma only separates a function’s arguments.", token.span)
        if token.kind == "word" and (meant := _IN_WORDS.get(token.text.lower())):
            raise Mistake(f"“{token.text}” is written as a sign.", token.span, meant)
        advice = "A name with spaces goes in backticks, as in `body mass`."
        raise Mistake(f"An operator is missing before “{token.text[:40]}”. {advice}", token.span)

    def _operand(self, depth: int) -> Node:
        token = self._tokens.pop()
        start = token.span[0]
        if depth > MAX_NESTING:
            raise Mistake(f"This is nested more than {MAX_NESTING} deep.", token.span)
        if token.sign in UNARY:
            inner = self.expression(UNARY[token.sign], depth + 1)
            return Node("operator", token.sign, (inner,), (start, inner.span[1]))
        if token.sign == "(":
            inner = self.expression(0, depth + 1)
            return Node("brackets", "", (inner,), (start, self.expect(")", token)))
        if token.sign is not None:
            place = f"before “{token.text}”" if token.text else "at the end"
            raise Mistake(f"A name or a number is missing {place}.", token.span)
        if token.kind == "word" and self._tokens[-1].sign == "(":
            opening = self._tokens.pop()
            arguments = [self._argument(depth + 1)]
            while self._tokens[-1].sign == ",":
                self._tokens.pop()
                arguments.append(self._argument(depth + 1))
            return Node("call", token.text, tuple(arguments), (start, self.expect(")", opening)))
        return _leaf(token)

    def _argument(self, depth: int) -> Node:
        if self._tokens[-1].kind == "word" and self._tokens[-2].sign == "=":
            key, _ = self._tokens.pop(), self._tokens.pop()
            value = self.expression(0, depth)
            return Node("argument", key.text, (value,), (key.span[0], value.span[1]))
        return self.expression(0, depth)


def _leaf(token: _Token) -> Node:
    if token.kind == "number":
        if not math.isfinite(value := float(token.text)):
            raise Mistake("This number is too large.", token.span)
        return Node("number", number(value).text, (), token.span, value)
    if token.kind != "word":
        inner = re.sub(r"\\(.)", r"\1", token.text[1:-1], flags=re.DOTALL)
        return Node("name" if token.kind == "name" else "text", inner, (), token.span)
    if token.text in TRUTH_VALUES:
        return Node("number", token.text, (), token.span, TRUTH_VALUES[token.text])
    return Node("dot" if token.text == "." else "name", token.text, (), token.span)
