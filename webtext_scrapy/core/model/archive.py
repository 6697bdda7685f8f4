"""Store a dataclass of model parts as plain NumPy arrays. Each part has `arrays`."""

from collections import defaultdict
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np


def save_parts(model: object, path: Path) -> None:
    arrays = {
        f"{part}.{name}": array
        for part in get_type_hints(type(model))
        for name, array in getattr(model, part).arrays.items()
    }
    np.savez_compressed(path, **arrays)


def load_parts[M](model_class: type[M], path: Path) -> M:
    """Construct each field of `model_class` from its arrays, as keyword arguments."""
    parts: dict[str, dict[str, Any]] = defaultdict(dict)
    with np.load(path, allow_pickle=False) as arrays:
        for key, array in arrays.items():
            part, name = key.split(".")
            parts[part][name] = array
    return model_class(*(cls(**parts[name]) for name, cls in get_type_hints(model_class).items()))
