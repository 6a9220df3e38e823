"""Fit the general model of danger over the shipped encoder, and set its thresholds."""

import json
import random
import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import batched, chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from smsfaq import Index
from smsfaq.decision.urgency.judge import Urgency
from smsfaq.decision.urgency.model import MODEL_FILE, DangerModel, terms
from smsfaq.encoders import DEFAULT_ENCODER, load_encoder
from smsfaq.ragged import Floats
from smsfaq.reading.messages import normalize

from .danger_text import Examples, examples

_DEVELOPMENT = [Path(__file__).parents[1] / "benchmarks/urgency" / n for n in ("health", "fraud")]
# The thresholds flag these shares of the routine development messages: from the FAQ alone, and
# with written wordings. Any lower, and recall falls fast.
_FALSE_ALARMS = (0.107, 0.082)
# These were compared on the development messages.
_ROUTINE_LOGIT = -1.5
_NETWORKS = 3
_UNITS = 32
_EPOCHS = 6
_INPUT_SCALE = 4
_INPUT_NOISE = 0.04
_NOISY_COPIES = 3
_WORD_WEIGHT = 0.5
_LEAST_TERM_WEIGHT = 0.02


def build_danger_model(seed: int) -> None:
    """Write the model into the package."""
    encoder, text = load_encoder(DEFAULT_ENCODER), examples(random.Random(seed))
    distinct = sorted(
        {*text.urgent, *text.routine, *chain(*text.unchecked)}, key=lambda t: (len(t), t)
    )
    vectors = {
        one: encoded.vector
        for batch in batched(distinct, 2000, strict=False)
        for one, encoded in zip(batch, encoder.encode(batch), strict=True)
    }
    with threadpool_limits(1):  # the order of a sum must not depend on the machine
        texts = text.urgent + text.routine + _routine_faq_messages(text, vectors)
        is_urgent = np.arange(len(texts)) < len(text.urgent)
        *layers, bias = _networks(np.array([vectors[one] for one in texts]), is_urgent, seed)
        weights, word_bias = _term_weights(texts, is_urgent)
    model = DangerModel(*layers, round(bias + word_bias, 3), weights, (0, 0), encoder.weights_hash)
    model = DangerModel.from_json(model.to_json())  # rounded, as it will be used
    model = replace(model, thresholds=(_threshold(model, False), _threshold(model, True)))
    MODEL_FILE.write_text(json.dumps(model.to_json(), separators=(",", ":")) + "\n", "utf-8")


def _routine_faq_messages(text: Examples, vectors: dict[str, Floats]) -> list[str]:
    """Some FAQ entries are about emergencies, so keep those that a first model finds routine."""
    checked = text.urgent + text.routine
    first = LogisticRegression(alpha=1 / 3, max_iter=300)
    first.fit([vectors[one] for one in checked], np.arange(len(checked)) < len(text.urgent))
    kept = []
    for messages in text.unchecked:
        logits = np.array([vectors[one] for one in messages]) @ first.coef_[0] + first.intercept_
        if logits.mean() < _ROUTINE_LOGIT and logits.max() < 1:
            kept += messages
    return kept


def _networks(
    vectors: Floats, is_urgent: Floats, seed: int
) -> tuple[Floats, Floats, Floats, float]:
    """Average a few small networks, side by side in one layer.

    The encoder was tuned on some of this text. Noise keeps the networks from trusting it too far.
    """
    rng, networks = np.random.default_rng(seed), []
    copies, labels = np.tile(vectors, (_NOISY_COPIES, 1)), np.tile(is_urgent, _NOISY_COPIES)
    for number in range(_NETWORKS):
        noisy = copies + _INPUT_NOISE * rng.standard_normal(copies.shape, np.float32)
        network = MLPClassifier(
            (_UNITS,),
            alpha=0.01,
            learning_rate_init=0.002,
            max_iter=_EPOCHS,
            random_state=seed + number,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            networks.append(network.fit(_INPUT_SCALE * noisy, labels))
    return (
        _INPUT_SCALE * np.hstack([network.coefs_[0] for network in networks]),
        np.hstack([network.intercepts_[0] for network in networks]),
        np.hstack([network.coefs_[1].ravel() for network in networks]) / _NETWORKS,
        float(np.mean([network.intercepts_[1] for network in networks])),
    )


def _term_weights(texts: Sequence[str], is_urgent: Floats) -> tuple[dict[str, float], float]:
    counter = CountVectorizer(analyzer=lambda text: terms(text.split()), min_df=3)
    fitted = LogisticRegression(alpha=1 / 0.3, max_iter=300).fit(
        counter.fit_transform(texts), is_urgent
    )
    weights = zip(counter.get_feature_names_out(), _WORD_WEIGHT * fitted.coef_[0], strict=True)
    kept = {term: round(float(w), 2) for term, w in weights if abs(w) >= _LEAST_TERM_WEIGHT}
    return kept, _WORD_WEIGHT * float(fitted.intercept_[0])


def _threshold(model: DangerModel, has_wordings: bool) -> float:
    scores = []
    for folder in _DEVELOPMENT:
        with TemporaryDirectory() as location:
            wordings = folder / "written.csv" if has_wordings else None
            index = Index.build(folder / "faq.csv", location, wordings=wordings)
            contents, corpus = index.current().contents, index.current().corpus
            routine = [
                normalize(corpus, message.text).without_padding(corpus.padding).words
                for message in index.labelled(folder / "messages.csv")
                if not message.urgent
            ]
        weighed = Urgency(contents, corpus, model).judge.weigh(routine, {})
        scores += [score for score, _ in weighed]
    return round(float(np.quantile(scores, 1 - _FALSE_ALARMS[has_wordings])), 3)
