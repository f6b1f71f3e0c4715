"""The map of a corpus: neighbours attract and strangers repel, as in UMAP. For training only.

A position is a complex number while it is being worked on.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from stories.engine.arrays import leading, row_of_each

PULLING = 6
PUSHING = 3
EPOCHS = 150
EXTENT = 12.0
MARGIN = 0.03


def lay_out(vectors: csr_array, near: csr_array, known: np.ndarray) -> np.ndarray:
    """Positions from 0 to 1. `known` has NaN for new documents; it is the start if it has most."""
    size = len(known)
    if size < 2:
        return np.full((size, 2), 0.5, np.float32)
    generator = np.random.default_rng(0)
    start = _main_axes(vectors) if np.isnan(known).mean() > 0.5 else place(near, known)
    start = (start - start.mean(axis=0)) / (start.std() + 1e-9) + generator.normal(0, 0.01, (size, 2))
    points = (start @ [1, 1j] * EXTENT / 4).astype(np.complex64)
    pulling = _nearest(near)
    epochs = EPOCHS if size > 2000 else 4 * EPOCHS
    for epoch in range(epochs):
        towards = points.take(pulling) - points
        force = (towards / (1 + towards.real**2 + towards.imag**2)).sum(axis=0) * (2 / PULLING)
        shuffled = points.take(generator.integers(size, size=size))
        for shift in range(PUSHING if epoch > epochs // 5 else 1):
            away = points - np.roll(shuffled, shift)
            distance = away.real**2 + away.imag**2
            force += away / ((0.05 + distance) * (1 + distance))
        points += (force - 0.002 * points) * (1 - epoch / epochs)
    return _spaced(_framed(points))


def place(near: csr_array, known: np.ndarray) -> np.ndarray:
    """Keep the known positions, and put each new document beside its nearest known neighbour."""
    positions = known.copy()
    new = np.flatnonzero(np.isnan(known[:, 0]))
    generator = np.random.default_rng(len(known))
    positions[new] = generator.uniform(MARGIN, 1 - MARGIN, (len(new), 2))
    neighbours = near[new]
    usable = np.flatnonzero(~np.isnan(known[neighbours.indices, 0]))
    placed, first = np.unique(row_of_each(neighbours)[usable], return_index=True)
    angles = generator.uniform(0, 2 * np.pi, len(placed))
    beside = _spacing(len(known)) * np.column_stack([np.cos(angles), np.sin(angles)])
    positions[new[placed]] = known[neighbours.indices[usable[first]]] + beside
    return positions.clip(0, 1).astype(np.float32)


def _main_axes(vectors: csr_array) -> np.ndarray:
    """Roughly the first two principal components."""
    axes = np.random.default_rng(0).normal(size=(vectors.shape[0], 2)).astype(np.float32)
    for _ in range(8):
        axes = vectors @ (vectors.T @ (axes - axes.mean(axis=0)))
        axes = np.linalg.qr(axes - axes.mean(axis=0)).Q
    return axes


def _nearest(near: csr_array) -> np.ndarray:
    """(PULLING, documents). A document that has too few neighbours is its own."""
    chosen = leading(near, PULLING)
    nearest = np.tile(np.arange(near.shape[0]), (PULLING, 1))
    rows = row_of_each(chosen)
    nearest[np.arange(chosen.nnz) - chosen.indptr[rows], rows] = chosen.indices
    return nearest


def _framed(points: np.ndarray) -> np.ndarray:
    """Into the unit square. Strays are drawn in, so that they do not crush the rest."""
    positions = np.column_stack([points.real, points.imag])
    low, high = np.quantile(positions, [0.02, 0.98], axis=0)
    positions = np.tanh((positions - (low + high) / 2) / (high - low + 1e-9) * 1.5)
    positions -= positions.min(axis=0)
    return MARGIN + (1 - 2 * MARGIN) * positions / (positions.max(axis=0) + 1e-9)


def _spacing(size: int) -> float:
    return 0.3 / np.sqrt(size + 30)


def _spaced(positions: np.ndarray) -> np.ndarray:
    """Nudge apart the points that would hide each other."""
    size = len(positions)
    for _ in range(30 if size < 2000 else 3):
        distances, others = KDTree(positions).query(positions, [2])
        away = (positions - positions[others[:, 0]]) / (distances + 1e-9)
        positions += 0.6 * away * (_spacing(size) - distances).clip(min=0)
    return positions.clip(0, 1).astype(np.float32)
