"""How many urgent messages are flagged on three kinds of line. All the text is model-written."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from smsfaq import Index
from smsfaq.eval.metrics import evaluate

from .table import header, row

_LINES = Path(__file__).parent / "urgency"


def flagged(_data: Path, lines: tuple[str, ...] = ("health", "fraud", "crisis")) -> None:
    """Health and fraud chose the design and set the thresholds. Crisis did neither."""
    columns = "Urgent flagged", "Routine flagged", "Entry named", "Of those, right", "ms a message"
    header("Urgency", "Line", "Indexed", *columns)
    for line in lines:
        folder = _LINES / line
        for name, wordings in [("FAQ alone", None), ("With wordings", folder / "written.csv")]:
            with TemporaryDirectory() as location:
                index = Index.build(folder / "faq.csv", location, wordings=wordings)
                messages = list(index.labelled(folder / "messages.csv"))
                index.ask("warm up")
                start = time.process_time()
                results = [(message, index.ask(message.text)) for message in messages]
                milliseconds = 1000 * (time.process_time() - start) / len(messages)
                figures = evaluate(results, index.entries)
            named = [
                outcome.urgent_match.id in message.matches
                for message, outcome in results
                if message.urgent and outcome.urgent_match
            ]
            shares = len(named) / figures.urgent_messages, sum(named) / max(len(named), 1)
            rates = figures.urgent_recall, figures.urgent_false_alarms
            row(line, name, *rates, *shares, f"{milliseconds:.1f}")
