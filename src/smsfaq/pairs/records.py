"""What goes into a paraphrase model, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Pair:
    """Two texts and their class. With two classes, 1 is a paraphrase and 0 is not.

    With three, as in ParaPhraser, 1 is a precise paraphrase, 0 a loose one and -1 none.
    """

    first: str
    second: str
    label: int
    graded: bool = False
    """Whether 0 surely means a loose paraphrase. A -1 among the pairs shows the same."""
    source: str = field(default="", compare=False)
    """Where it was read, such as `pairs.csv, row 7`, for messages to the user."""


@dataclass(frozen=True, slots=True)
class PairOptions:
    """How to train. Each is the option of `smsfaq pairs train` with the same name."""

    language: str = "en"
    binary: bool = False
    features: str = "default"
    learner: str = "ensemble"
    tune: bool = False
    select: str | None = None
    encoder: str | None = None
    thesaurus: Path | None = None
    clusters: tuple[Path, ...] = ()


@dataclass(frozen=True, slots=True)
class PairScore:
    """A model's judgement of one pair."""

    label: int
    """The likeliest class."""
    score: float
    """The probability of a paraphrase, loose or precise."""
    probabilities: Mapping[int, float]


@dataclass(frozen=True, slots=True)
class PairEvaluation:
    """How well a model judged labelled pairs."""

    accuracy: float
    f1: float
    """The paraphrase class's for two classes; the macro average for three."""
    pairs: int
