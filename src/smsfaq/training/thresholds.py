"""Set a trained model's two thresholds from its cross-validated scores."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from smsfaq.errors import InputError
from smsfaq.indexing.contents import TrainingSettings
from smsfaq.ragged import Floats
from smsfaq.reranker.fitting import Bools, best_threshold, threshold_for_goal
from smsfaq.reranker.model import Reranker

# The rule of three: it takes 3 / share trials with no error to show, at 95%, a share that low.
_RULE_OF_THREE = 3
# Set by hand, so that one wrong label cannot end all direct answers.
_HIGHEST_UNASKED_BAR = 0.85


@dataclass(frozen=True)
class BestMatches:
    """Each message's best match, scored by a model that had not seen the message."""

    scores: Floats
    is_right: Bools
    is_answerable: Bools
    labelled: int
    """How many of the first are real messages. The rest were asked with their entry withheld."""


def with_thresholds(
    fitted: Reranker,
    shipped: Reranker,
    best: BestMatches,
    untrained: BestMatches,
    settings: TrainingSettings,
) -> tuple[Reranker, float | None]:
    """Return the model with its thresholds, and the goal if the labels could measure it."""
    # Labels are seldom a fair sample, so they never lower the bar for a direct answer.
    sure = max(shipped.sure, float(fitted.probabilities(np.array(logit(shipped.sure)))))
    sure = _no_more_wrong(best, untrained, shipped.sure, sure)
    goal = settings.most_wrong
    if goal and (measured := _measured_threshold(best, goal)):
        threshold = settings.threshold or measured
        sure = _measured_sure(best, goal, max(sure, threshold))
        return replace(fitted, threshold=threshold, sure=sure), goal
    threshold = shipped.threshold
    if fitted is not shipped:
        threshold = best_threshold(best.scores, best.is_right, best.is_answerable, threshold)
    return replace(fitted, threshold=settings.threshold or threshold, sure=sure), None


def _no_more_wrong(best: BestMatches, untrained: BestMatches, before: float, least: float) -> float:
    """Raise the bar until direct answers are wrong no more often than they were without labels."""
    were_direct = untrained.scores[: untrained.labelled] >= before
    was_wrong = ~untrained.is_right[: untrained.labelled][were_direct]
    share = float(was_wrong.sum()) / max(len(was_wrong), 1)
    return min(_measured_sure(best, share, least), max(least, _HIGHEST_UNASKED_BAR))


def _measured_threshold(best: BestMatches, goal: float) -> float | None:
    """Return None if the labels are too few to tell, and refuse a goal that many labels miss."""
    count = best.labelled
    threshold = threshold_for_goal(best.scores[:count], best.is_right[:count], goal)
    if threshold is None and best.is_answerable[:count].sum() >= _RULE_OF_THREE / goal:
        raise InputError(
            f"These {count} labelled messages show no threshold with at most {goal:.1%} wrong "
            "answers. Mend wrong labels, allow more with --max-wrong, or give --max-wrong none."
        )
    return threshold


def _measured_sure(best: BestMatches, goal: float, least: float) -> float:
    """Return the lowest score, from `least` up, above which the goal holds."""
    scores, is_wrong = best.scores[: best.labelled], ~best.is_right[: best.labelled]
    for sure in [least, *np.unique(scores[scores > least])]:
        if is_wrong[scores >= sure].sum() <= goal * (scores >= sure).sum():
            return float(sure)
    return 1.0
