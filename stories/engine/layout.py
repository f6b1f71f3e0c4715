"""The map of a corpus. For training only."""

import numpy as np
from scipy.sparse import csr_array

from stories.engine.arrays import strongest, unit_rows


def lay_out(neighbours: csr_array, known: np.ndarray) -> np.ndarray:
    """Positions from 0 to 1. `known` holds earlier positions, and NaN for documents that have none."""
    size = len(known)
    positions = np.random.default_rng(0).random((size, 2))
    walk = unit_rows(strongest(neighbours, 10), 1)
    for _ in range(30):
        positions = (positions + walk @ positions) / 2
    positions = positions.argsort(axis=0).argsort(axis=0) / max(size, 1)
    return np.where(np.isnan(known), positions, known).astype(np.float32)
