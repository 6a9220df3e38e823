"""What training returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Figures:
    """Cross-validated on the labelled messages."""

    p_at_1: float
    answered: float
    """The share of all messages that reach the threshold."""
    wrong: float
    """The share of those answers that are wrong."""


@dataclass(frozen=True, slots=True)
class TrainingReport:
    """`before` is the shipped model with no labels, and `after` is what the index now uses."""

    labels: int
    tried: int
    """How many of them stood for new messages. One that the FAQ has as a wording does not."""
    method: str
    """`kept`, `recalibrated` or `refitted`."""
    uses_examples: bool
    before: Figures | None
    after: Figures | None
    """None if no message was tried."""
    threshold: float = 0.0
    sure: float = 0.0
    """The least score of a direct answer."""
    most_wrong: float | None = None
    is_estimate: bool = False
    """Whether the labels were too few to measure that goal."""

    def summary(self) -> str:
        """Say in words what was done."""
        return f"{self._learning()} {self._strictness()}"

    def _learning(self) -> str:
        if not self.labels:
            return "There are no labelled messages, so the index uses the shipped model."
        model = {
            "kept": "Kept the shipped model, since no change to it did better",
            "recalibrated": "Recalibrated the model's scores",
            "refitted": "Refitted the model",
        }[self.method]
        examples = " The messages now serve as further wordings." * self.uses_examples
        unused = self.labels - self.tried
        held = f" The FAQ has some as wordings, so {unused:,} were not cross-validated." * bool(
            unused
        )
        return f"Trained on {self.labels:,} labelled messages.{held} {model}.{examples}"

    def _strictness(self) -> str:
        scores = (
            f"The threshold is {self.threshold:.2f}, and a direct answer needs a score of "
            f"{max(self.sure, self.threshold):.2f}"
        )
        if not self.most_wrong:
            return f"{scores}."
        goal = f"{scores}, for at most {self.most_wrong:.1%} wrong answers."
        if not self.is_estimate:
            return goal
        return f"{goal} This is an estimate from other FAQs: label more messages to measure it."
