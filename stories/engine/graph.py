"""Which documents may follow which, by their texts alone. Nothing here is documents x documents."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

NEIGHBOURS = 100


@dataclass(frozen=True)
class Graph:
    neighbours: csr_array  # Rough cosines to the nearest documents, nearest first.
    links: csr_array  # The chance of going on to each named document, likeliest first.
    links_back: csr_array  # The same, transposed.
    profile: np.ndarray  # (documents, len(features.PROFILE)): what holds of a document in any story.
    hubs: np.ndarray  # The documents that are most named, most first.
    duplicates: csr_array  # Cosines between near-duplicates, both ways.
    is_orphan: np.ndarray  # Neither named by any document nor among its ten nearest.
