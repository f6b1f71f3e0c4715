"""Nested dataclasses to and from a flat mapping of arrays and JSON values."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_origin, get_type_hints

import numpy as np
from scipy.sparse import csr_array

_SPARSE_PARTS = ("data", "indices", "indptr")


def flatten(instance: Any, prefix: str = "") -> dict[str, Any]:
    bundle: dict[str, Any] = {}
    for field in fields(instance):
        name, value = prefix + field.name, getattr(instance, field.name)
        if is_dataclass(value):
            bundle |= flatten(value, f"{name}-")
        elif isinstance(value, csr_array):
            bundle |= {f"{name}-{part}": getattr(value, part) for part in _SPARSE_PARTS}
            bundle[f"{name}-shape"] = [int(size) for size in value.shape]
        else:
            bundle[name] = list(value) if isinstance(value, tuple) else value
    return bundle


def restore(kind: Any, bundle: Mapping[str, Any], prefix: str = "") -> Any:
    """The inverse of `flatten`. It copies no array."""
    values = {}
    for field, hint in get_type_hints(kind).items():
        name = prefix + field
        if is_dataclass(hint):
            values[field] = restore(hint, bundle, f"{name}-")
        elif hint is csr_array:
            values[field] = matrix = csr_array(tuple(bundle[f"{name}-shape"]))
            for part in _SPARSE_PARTS:
                setattr(matrix, part, np.asarray(bundle[f"{name}-{part}"]))
        elif hint is np.ndarray:
            values[field] = np.asarray(bundle[name])  # A plain view indexes quicker than np.memmap.
        else:
            values[field] = tuple(bundle[name]) if get_origin(hint) is tuple else bundle[name]
    return kind(**values)
