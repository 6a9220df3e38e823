"""Print results as Markdown."""

from collections.abc import Iterable


def header(title: str, *columns: str) -> None:
    """Start a table."""
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    """Print a row at once, since runs are long."""
    texts: Iterable[str] = (f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
