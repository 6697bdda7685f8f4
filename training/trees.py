"""Fit oblivious trees with CatBoost, and keep only their arrays."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from catboost import CatBoost

from webtext_scrapy.core.model.schema import FeatureMatrix
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.utils.arrays import FloatArray

_ABSENT_CLASS_LOGIT = -30


@dataclass(frozen=True, slots=True)
class TreeSettings:
    tree_count: int
    depth: int
    learning_rate: float
    # With a class count, labels are class indexes. Without, they are probabilities.
    class_count: int | None = None
    l2_penalty: float = 20


def fit_trees(
    matrix: FeatureMatrix, labels: FloatArray, weights: FloatArray, settings: TreeSettings
) -> ObliviousTreeEnsemble:
    """`labels` and `weights` have one value for each column of `matrix`."""
    class_count = settings.class_count
    # CatBoost has an output only for the classes that occur.
    classes = np.unique(labels).astype(int).tolist() if class_count else [0]
    multiclass = {"loss_function": "MultiClass", "class_names": classes}
    booster = CatBoost({
        **(multiclass if class_count else {"loss_function": "CrossEntropy"}),
        "iterations": settings.tree_count,
        "depth": settings.depth,
        "learning_rate": settings.learning_rate,
        "border_count": 64,
        "rsm": 0.3,
        "l2_leaf_reg": settings.l2_penalty,
        "leaf_estimation_iterations": 1,
        "random_seed": 0,
        "verbose": False,
        "allow_writing_files": False,
    })  # fmt: skip
    booster.fit(
        matrix.values.T, labels.astype(int) if class_count else labels, sample_weight=weights
    )
    with TemporaryDirectory() as directory:
        path = Path(directory, "model.json")
        booster.save_model(str(path), format="json")
        exported = json.loads(path.read_bytes())

    # A tree that stopped early keeps splits that no value passes.
    features = np.zeros((settings.depth, settings.tree_count), np.int16)
    thresholds = np.full(features.shape, np.finfo(np.float32).max, np.float32)
    leaves = np.zeros((settings.tree_count, 2**settings.depth, len(classes)), np.float32)
    for index, tree in enumerate(exported["oblivious_trees"]):
        for level, split in enumerate(tree["splits"] or ()):
            features[level, index] = split["float_feature_index"]
            thresholds[level, index] = split["border"]
        leaves[index].flat[: len(tree["leaf_values"])] = tree["leaf_values"]
    scale, biases = exported["scale_and_bias"]
    leaves *= scale
    leaves[0] += biases
    if class_count:
        all_leaves = np.zeros((*leaves.shape[:2], class_count), np.float32)
        all_leaves[0] = _ABSENT_CLASS_LOGIT
        all_leaves[..., classes] = leaves
        leaves = all_leaves
    else:
        leaves = leaves[..., 0]
    return ObliviousTreeEnsemble(np.array(matrix.names), features, thresholds, leaves)
