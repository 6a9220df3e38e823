"""`smsfaq ask` and `smsfaq normalize`."""

import logging
import sys
import textwrap
from collections.abc import Iterator
from functools import partial
from typing import Annotated

from typer import Argument, Exit, Option

import smsfaq
from smsfaq.cli.options import AsJson, IndexLocation
from smsfaq.cli.output import say, say_json
from smsfaq.errors import InputError
from smsfaq.records import Explanation, Match, Outcome

Text = Annotated[
    str | None, Argument(help="Without it: one message a line from standard input, or a prompt.")
]

_log = logging.getLogger(__name__)


def ask(
    text: Text = None,
    location: IndexLocation = None,
    as_json: AsJson = False,
    explain: Annotated[
        bool, Option("--explain", help="Show the reading and the evidence.")
    ] = False,
    domain: Annotated[str | None, Option(help="Answer only from this domain's entries.")] = None,
) -> None:
    """Answer a message, ask which entry is meant, or reject it."""
    index = smsfaq.Index.open(location)
    number, has_failed = 0, False
    for batch in message_batches(text):
        for outcome in index.ask_many(batch, domain=domain, explain=explain):
            number += 1
            if outcome.error:
                has_failed = True
                _log.error("Error: message %d: %s", number, outcome.error)
            if as_json:
                say_json(outcome.to_json())
            else:
                _describe(outcome, is_echoed=text is None and not sys.stdin.isatty())
        sys.stdout.flush()
    raise Exit(int(has_failed))


def normalize(
    text: Text = None,
    location: Annotated[
        str | None, Option("--index", metavar="LOCATION", help="Use this FAQ's words and terms.")
    ] = None,
    language: Annotated[str, Option(metavar="CODE", help="Used when there is no index.")] = "en",
) -> None:
    """Write a message in standard words."""
    general = partial(smsfaq.normalize, language=language)
    rewrite = smsfaq.Index.open(location).normalize if location else general
    rewrite("")
    has_failed = False
    for number, line in enumerate((line for batch in message_batches(text) for line in batch), 1):
        try:
            say(rewrite(line))
        except InputError as error:
            has_failed = True
            say()
            _log.error("Error: message %d: %s", number, error)
        sys.stdout.flush()
    raise Exit(int(has_failed))


def message_batches(text: str | None) -> Iterator[list[str]]:
    """Yield the messages that have arrived, so a pipe gets each reply before it sends again."""
    if text is not None:
        yield [text]
    elif sys.stdin.isatty():
        print("Type a message. Ctrl-D ends.", end="\n> ", file=sys.stderr, flush=True)
        for line in sys.stdin:
            yield [line.rstrip("\n")]
            print(end="\n> ", file=sys.stderr, flush=True)
    else:
        from smsfaq.cli.stdin import arriving_lines

        yield from arriving_lines(sys.stdin.fileno())


def _describe(outcome: Outcome, *, is_echoed: bool) -> None:
    if is_echoed:
        say(f"> {textwrap.shorten(outcome.text[:400], 200)}")
    if outcome.urgent:
        say("URGENT: this may be an emergency.")
    if outcome.urgent_match:
        _answer(outcome.urgent_match)
    if outcome.decision == "answer":
        if not outcome.urgent_match or outcome.urgent_match.id != outcome.matches[0].id:
            _answer(outcome.matches[0])
    elif outcome.decision == "clarify":
        say("Which do you mean?")
        _list(outcome.matches[: outcome.offered])
    elif not outcome.urgent_match:
        say("No answer. Did you mean:" if outcome.suggested else "No answer.")
        _list(outcome.matches[: outcome.suggested])
    if outcome.explanation:
        _explain(outcome, outcome.explanation)
    if is_echoed:
        say()


def _answer(match: Match) -> None:
    say(f"{match.question}  [{match.id}, {match.score:.2f}]")
    say(match.answer or "(This entry has no answer text.)")


def _list(choices: tuple[Match, ...]) -> None:
    for number, match in enumerate(choices, 1):
        say(f"{number}. {match.question}  [{match.id}, {match.score:.2f}]")


def _explain(outcome: Outcome, explanation: Explanation) -> None:
    words = (f"{w} (or {', '.join(others)})" if others else w for w, others in explanation.readings)
    say(f"\nRead as: {' '.join(words)}")
    say(f"{explanation.reason} The threshold is {explanation.threshold:.2f}.")
    for match in outcome.matches:
        evidence = [f"{name} {value:.2f}" for name, value in explanation.evidence[match.id].items()]
        if missing := explanation.missing[match.id]:
            evidence.append(f"lacks: {' '.join(missing)}")
        say(f"  {match.score:.2f}  {match.id}: {textwrap.shorten(match.question, 80)}")
        say(f"        {', '.join(evidence)}")
