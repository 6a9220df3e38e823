"""Fits a model's parts. Only training imports this, because the learners are slow to import."""

from collections.abc import Sequence

import numpy as np

from smsfaq.errors import InputError
from smsfaq.pairs.export import export
from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.feature_sets import feature_names
from smsfaq.pairs.labels import THREE_CLASSES, labels_of
from smsfaq.pairs.learners import FOLDS, fit_learner, new_learner
from smsfaq.pairs.records import Pair, PairOptions
from smsfaq.pairs.resources import Resources
from smsfaq.pairs.selection import cross_validated, strategy
from smsfaq.pairs.storage import ModelParts
from smsfaq.pairs.word_weights import learn_word_weights


def fit(pairs: Sequence[Pair], options: PairOptions) -> ModelParts:
    """Check the options and labels, then compute features, select among them and fit."""
    learner = new_learner(options.learner)
    select = strategy(options.select) if options.select else None
    has_three = {pair.label for pair in pairs} >= set(THREE_CLASSES)
    labels = labels_of(pairs, binary=options.binary or not has_three)
    classes, counts = np.unique(labels, return_counts=True)
    least = FOLDS if options.tune or select else 1
    if len(classes) < 2 or counts.min() < least:
        place = pairs[0].source.rpartition(", ")[0] or "The training set"
        raise InputError(
            f"{place} has too few pairs of some class. Give both paraphrases and other pairs, "
            f"at least {least} of each class."
        )

    resources = Resources.from_options(options)
    names = feature_names(options.features, resources)
    extractor = Extractor.fit(names, resources, (t for p in pairs for t in (p.first, p.second)))
    rows = extractor.rows(pairs)
    learn_word_weights(extractor, pairs, rows, labels)
    if select:
        kept = select(cross_validated(learner, rows, labels), len(names))
        extractor = Extractor([names[column] for column in kept], resources, extractor.frequencies)
        rows = rows[:, kept]
    fitted = fit_learner(options.learner, rows, labels, tune=options.tune)
    return ModelParts(extractor, export(fitted), tuple(classes.tolist()))
