"""`python -m benchmarks DATA_FOLDER [PART...]` prints the tables of docs/benchmarks.md."""

import logging
from argparse import ArgumentParser
from pathlib import Path

from . import fire, first_day, labels, speed, urgency_lines

PARTS = {
    "fire": fire.product,
    "amaral": fire.amaral,
    "peers": fire.peers,
    "ablation": fire.ablation,
    "selection": fire.selection,
    "no-labels": first_day.no_labels,
    "small-peers": first_day.peers,
    "multilingual": first_day.multilingual,
    "learning-curve": labels.learning_curve,
    "normalizer": first_day.normalizer,
    "urgency": urgency_lines.flagged,
    "speed": speed.against_peer,
}

parser = ArgumentParser(prog="python -m benchmarks")
parser.add_argument("data", type=Path)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default, all")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - PARTS.keys():
    parser.error(f"no such part: {', '.join(unknown)}")
logging.getLogger("smsfaq").setLevel(logging.ERROR)
for part in arguments.parts or PARTS:
    PARTS[part](arguments.data)
