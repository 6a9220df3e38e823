"""Paraphrase identification: whether two texts mean the same."""

from smsfaq.pairs.model import PairModel
from smsfaq.pairs.reader import read_pairs
from smsfaq.pairs.records import Pair, PairEvaluation, PairOptions, PairScore

__all__ = ["Pair", "PairEvaluation", "PairModel", "PairOptions", "PairScore", "read_pairs"]
