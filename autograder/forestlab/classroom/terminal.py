"""Lines for staff's terminal."""

import contextlib

from rich.console import Console


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def say(console: Console, *lines: str) -> None:
    """Students choose their files' names, so nothing in a line may act as markup or an escape."""
    for line in lines:
        text = "".join(letter if letter.isprintable() else "?" for letter in line)
        with contextlib.suppress(OSError):  # the terminal may have hung up
            console.print(text, markup=False, emoji=False, highlight=False, soft_wrap=True)
