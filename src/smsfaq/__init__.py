"""Answer noisy text messages from an FAQ, or say that it has no answer."""

from importlib import import_module
from typing import TYPE_CHECKING

from smsfaq.errors import InputError, SmsFaqError, StoreError

if TYPE_CHECKING:
    from smsfaq.index import Index
    from smsfaq.labels.records import Label
    from smsfaq.pairs import PairModel
    from smsfaq.readers import ReadOptions
    from smsfaq.records import Entry, LabelledMessage, Match, Outcome
    from smsfaq.text.normalizer import normalize

__all__ = [
    "Entry",
    "Index",
    "InputError",
    "Label",
    "LabelledMessage",
    "Match",
    "Outcome",
    "PairModel",
    "ReadOptions",
    "SmsFaqError",
    "StoreError",
    "normalize",
]

# Loaded on first use, so that `smsfaq --help` does not wait for numpy and the encoder.
_HOMES = {
    "Entry": "records",
    "Index": "index",
    "Label": "labels.records",
    "LabelledMessage": "records",
    "Match": "records",
    "Outcome": "records",
    "PairModel": "pairs",
    "ReadOptions": "readers",
    "normalize": "text.normalizer",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'smsfaq' has no attribute '{name}'")
    return getattr(import_module(f"smsfaq.{_HOMES[name]}"), name)
