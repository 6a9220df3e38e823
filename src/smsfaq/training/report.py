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
    threshold: float
    most_wrong: float | None
    before: Figures | None
    after: Figures | None
    """None if no message was tried."""

    def summary(self) -> str:
        """Say in words what was done."""
        model = {
            "kept": "Kept the shipped model, since no change to it did better",
            "recalibrated": "Recalibrated the model's scores",
            "refitted": "Refitted the model",
        }[self.method]
        examples = " The messages now serve as further wordings." * self.uses_examples
        goal = f", for at most {self.most_wrong:.1%} wrong answers" if self.most_wrong else ""
        unused = self.labels - self.tried
        held = f" The FAQ has some as wordings, so {unused:,} were not cross-validated." * bool(
            unused
        )
        return (
            f"Trained on {self.labels:,} labelled messages.{held} {model}.{examples} "
            f"The threshold is {self.threshold:.2f}{goal}."
        )
