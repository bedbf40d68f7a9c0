"""Figures as Markdown tables, ready for the docs."""

import statistics
from collections.abc import Iterable, Sequence


def row(*cells: object) -> None:
    print(_line(cells), flush=True)


def heading(*names: str) -> None:
    print(markdown(names, ()), flush=True)


def markdown(names: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join([_line(names), "|---" * len(names) + "|", *map(_line, rows)])


def spread(values: Sequence[float], unit: str = "") -> str:
    median = statistics.median(values)
    style = f",.{2 if median < 3 else 1 if median < 50 else 0}f"
    return f"{median:{style}}{unit} ({min(values):{style}}–{max(values):{style}})"


def _line(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"
