"""Shows the progress of a build, and does its work in threads."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from ..sandbox.launch import cores

Item = TypeVar("Item")
Made = TypeVar("Made")


def in_parallel(
    doing: str, work: Callable[[Item], Made], items: list[Item], console: Console
) -> list[Made]:
    """Does the work on each item, under a progress bar, and gives the results in order.

    Threads are enough, as the work itself is done by workers and kernels.
    """
    pool = ThreadPoolExecutor(cores())
    try:
        with progress(console) as bar:
            made: Iterable[Made] = pool.map(work, items)
            return list(bar.track(made, len(items), description=doing))
    finally:
        pool.shutdown(cancel_futures=True)


def progress(console: Console) -> Progress:
    """Makes a progress bar in the style that every stage shares."""
    columns = (
        TextColumn("{task.description:32}"),
        BarColumn(24),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    return Progress(*columns, console=console)
