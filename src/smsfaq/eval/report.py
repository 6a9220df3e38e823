"""An evaluation as one HTML page that needs nothing else."""

from importlib.resources import files

import pandas as pd
from jinja2 import Environment, StrictUndefined

from smsfaq.eval.metrics import Evaluation
from smsfaq.text.masking import mask


def render_report(evaluation: Evaluation, title: str) -> str:
    """Return the page."""
    bands = pd.DataFrame(evaluation.bands, columns=["score", "messages", "right"]).astype(float)
    curve = coverage_curve(bands, evaluation.messages)
    reached = curve[curve["score"] >= (evaluation.threshold or 0)]
    worst = max(curve["wrong"].max() if len(curve) else 0, 0.01)
    template = (files("smsfaq.eval") / "report.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True, undefined=StrictUndefined).from_string(template)
    return page.render(
        title=title,
        mask=mask,
        evaluation=evaluation,
        curve=curve.to_dict("records"),
        marked=reached.tail(1).to_dict("records") if evaluation.threshold else [],
        wrong_axis=next(top for top in (0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1) if top >= worst),
        calibration=calibration(bands).to_dict("records"),
    )


def coverage_curve(bands: pd.DataFrame, messages: int) -> pd.DataFrame:
    """For each threshold, falling: the share answered, and the share of answers that are wrong."""
    falling = bands.sort_values("score", ascending=False)
    answered, right = falling["messages"].cumsum(), falling["right"].cumsum()
    return pd.DataFrame(
        {"score": falling["score"], "answered": answered / messages, "wrong": 1 - right / answered}
    )


def calibration(bands: pd.DataFrame) -> pd.DataFrame:
    """For each tenth of the scale: the best match's mean score, and how often it was right."""
    tenths = (bands["score"] * 10).clip(upper=9).astype(int)
    sums = bands.assign(score=bands["score"] * bands["messages"]).groupby(tenths).sum()
    return sums.assign(
        score=sums["score"] / sums["messages"], right=sums["right"] / sums["messages"]
    )
