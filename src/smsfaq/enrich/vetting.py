"""Drop written texts that would mislead an index."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from smsfaq.cores import in_batches, taking_turn
from smsfaq.enrich.state import Row
from smsfaq.indexing.contents import Contents
from smsfaq.pipeline import Pipeline
from smsfaq.progress import track
from smsfaq.readers.entries import comparable
from smsfaq.records import Outcome

# A wording that the pipeline finds hard is the one that teaches it most, so only a plain case is
# dropped. Both are probabilities that an entry answers the text, set by hand.
_PLAINLY_ANSWERS = 0.85
_CLEAR_MARGIN = 0.6


@dataclass(frozen=True, slots=True)
class Dropped:
    """A written text that was left out."""

    text: str
    written_for: str
    """An entry's id; empty for a decoy."""
    reason: str


def vet(rows: Sequence[Row], contents: Contents) -> tuple[list[Row], list[Dropped]]:
    """Ask each text of the bare FAQ, in memory. Return the rows to keep, and the rest."""
    if not rows:
        return [], []
    pipeline = Pipeline.assemble(contents.corpus(), contents.checked_encoder())
    answers = {entry.id: entry.answer for entry in contents.entries}
    questions = {comparable(text): e.id for e in contents.entries for text in e.wordings}
    claims: dict[str, dict[str, str]] = defaultdict(dict)
    for text, id in rows:
        claims[comparable(text)].setdefault(id, text)
    rows = [row for row in dict.fromkeys(rows) if claims[comparable(row[0])][row[1]] == row[0]]

    def answer(texts: Sequence[str]) -> list[Outcome]:
        with taking_turn():
            return pipeline.answer(texts)

    outcomes = track(in_batches(answer, (text for text, _ in rows)), len(rows), "Checking")
    kept, dropped = [], []
    for (text, id), outcome in zip(rows, outcomes, strict=True):
        rivals = sorted(claims[comparable(text)].keys() - {id, ""})
        if holder := questions.get(comparable(text)):
            dropped.append(Dropped(text, id, f"is a question of {holder}"))
        elif better := _better_entry(outcome, id, answers.get(id, "")):
            dropped.append(Dropped(text, id, f"fits {better}"))
        elif rivals and not (outcome.matches and outcome.matches[0].id == id):
            dropped.append(Dropped(text, id, f"was also written for {rivals[0]}"))
        else:
            kept.append((text, id))
    return kept, dropped


def _better_entry(outcome: Outcome, id: str, answer: str) -> str | None:
    if outcome.decision == "reject":
        return None
    best = outcome.matches[0]
    own = next((match.score for match in outcome.matches if match.id == id), 0)
    is_plain = best.score >= _PLAINLY_ANSWERS and best.score - own >= _CLEAR_MARGIN
    return best.id if is_plain and not (answer and answer == best.answer) else None
