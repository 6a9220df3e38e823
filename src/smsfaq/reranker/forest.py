"""Boosted trees as plain arrays.

LightGBM grows them. They are stored and applied in this form because importing LightGBM takes
longer than the rest of a cold `smsfaq ask`, and so that stored models outlive its file format.
`pairs/predictors.py` says why paraphrase models do not share this class.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from smsfaq.ragged import Floats, Ints

DEPTH = 4  # the deepest tree whose node tests fit the 16 bits that `predict` packs them into
_NODES = 2**DEPTH


@dataclass(frozen=True)
class Forest:
    """Full binary trees, one a row. Node n has the children 2n and 2n + 1; the root is node 1."""

    features: Ints
    thresholds: Floats
    leaves: Floats

    def predict(self, rows: Floats) -> Floats:
        """Return the sum of the trees' outputs for each row of features."""
        # All nodes are tested at once. A tree's 16 results form a number that looks up its leaf.
        goes_right = rows.take(self.features, axis=1) > self.thresholds
        paths = np.packbits(goes_right, bitorder="little").view("<u2").reshape(len(rows), -1)
        leaves = _leaf_of_path().take(paths) + np.arange(0, self.leaves.size, _NODES)
        sums: Floats = np.add.reduce(self.leaves.take(leaves), axis=1)
        return sums

    def __add__(self, other: Self) -> Self:
        """Return the forest whose output is the sum of the two."""
        return type(self)(
            np.vstack([self.features, other.features]),
            np.vstack([self.thresholds, other.thresholds]),
            np.vstack([self.leaves, other.leaves]),
        )

    def part(self, trees: slice, weight: float = 1) -> Self:
        """Return some of the trees, with their output scaled."""
        return type(self)(self.features[trees], self.thresholds[trees], self.leaves[trees] * weight)

    def to_json(self) -> dict[str, Any]:
        """Return plain lists, with the shortest decimals that read back exactly."""
        return {
            "features": self.features.tolist(),
            "thresholds": self.thresholds.astype(str).astype(float).tolist(),
            "leaves": self.leaves.astype(str).astype(float).tolist(),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Read what `to_json` wrote."""
        return cls(
            np.array(stored["features"], np.intp),
            np.array(stored["thresholds"], np.float32),
            np.array(stored["leaves"], np.float32),
        )

    @classmethod
    def from_lightgbm(cls, trees: Sequence[Mapping[str, Any]]) -> Self:
        """Convert the `tree_info` of a dumped booster no deeper than `DEPTH`."""
        shape = (len(trees), _NODES)
        features = np.zeros(shape, np.intp)
        thresholds, leaves = np.zeros(shape, np.float32), np.zeros(shape, np.float32)

        def place(tree: int, node: Mapping[str, Any], at: int) -> None:
            if at >= _NODES:
                leaves[tree, at - _NODES] = node["leaf_value"]
                return
            if "threshold" in node:
                # Rounded down, so that single-precision values fall on the same side as before.
                nearest = np.float32(node["threshold"])
                is_above = float(nearest) > node["threshold"]
                thresholds[tree, at] = np.nextafter(nearest, -np.inf) if is_above else nearest
                features[tree, at] = node["split_feature"]
            # An early leaf stands for both of its children.
            place(tree, node.get("left_child", node), 2 * at)
            place(tree, node.get("right_child", node), 2 * at + 1)

        for number, tree in enumerate(trees):
            place(number, tree["tree_structure"], 1)
        return cls(features, thresholds, leaves)


@cache
def _leaf_of_path() -> Ints:
    paths = np.arange(2**_NODES)
    nodes = np.ones_like(paths)
    for _ in range(DEPTH):
        nodes = 2 * nodes + (paths >> nodes & 1)
    nodes -= _NODES
    return nodes
