"""Pieces of sentences that stay short whatever the file holds."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
LONGEST_QUOTE = 60
LONGEST_LIST = 5


def quote(text: str) -> str:
    line = " ".join(text[: 10 * LONGEST_QUOTE].split())
    return f"“{line}”" if len(line) <= LONGEST_QUOTE else f"“{line[: LONGEST_QUOTE - 1]}…”"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figure(value: float) -> str:
    return f"{value:.10g}".replace("-", "−")


def listing(items: Sequence[Item], describe: Callable[[Item], str] = str) -> str:
    """“a, b and c”, or the first few “and 12 more”."""
    words = [describe(item) for item in items[:LONGEST_LIST]]
    if len(items) > LONGEST_LIST:
        words.append(f"{len(items) - LONGEST_LIST:,} more")
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"
