"""Rebuild the shipped models: `python -m tools DATA_FOLDER [encoder] [rerankers] [danger]`."""

from argparse import ArgumentParser
from pathlib import Path

_PACKAGE = Path(__file__).parents[1] / "src" / "smsfaq"
_PARTS = ("encoder", "rerankers", "danger")
_SEED = 0

parser = ArgumentParser(prog="python -m tools")
parser.add_argument("data", type=Path)
parser.add_argument("parts", nargs="*", choices=_PARTS, help="by default, all")
arguments = parser.parse_args()
parts = arguments.parts or _PARTS

if "encoder" in parts:
    from .encoder import build_encoder  # only this part needs torch

    build_encoder(arguments.data, _PACKAGE / "encoders" / "model", _SEED)
if "rerankers" in parts:
    from .rerankers import build_rerankers

    build_rerankers(arguments.data, _PACKAGE / "reranker" / "models", _SEED)
if "danger" in parts:
    from .danger import build_danger_model

    build_danger_model(_SEED)
