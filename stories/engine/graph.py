"""Which documents may follow which. Nothing here is documents x documents."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

NEIGHBOURS = 100
NEAR = 20
LINKS = 250
DUPLICATE_COSINE = 0.8


@dataclass(frozen=True)
class Graph:
    """What the texts alone say."""

    neighbours: csr_array  # Rough cosines to the nearest documents, nearest first.
    near: csr_array  # The chance of going on to each of the very nearest, likeliest first.
    links: csr_array  # The chance of going on to each named document, likeliest first.
    hubs: np.ndarray  # The documents that are most named, most first.
    duplicates: csr_array  # Cosines between near-duplicates, both ways.
    copy_group: np.ndarray  # A number that near-duplicates share, or -1.


@dataclass(frozen=True)
class Profiles:
    """What holds of each document in any story."""

    traits: np.ndarray  # (documents, len(TRAITS))
    title_terms: np.ndarray  # (documents, a few): the title's rarest terms...
    title_weights: np.ndarray  # ...and their shares of its idf.
    date_order: np.ndarray  # How many documents are older. NaN without a date.


# The first `TRAITS_OF_LAST` also describe the page that the reader is on.
TRAITS = (
    "share_naming_it",
    "names",
    "length",
    "crowding",
    "named",
    "page_rank",
    "nearest_cosine",
    "typicality",
    "shared_vocabulary",
    "listed",
    "names_back",
    "named_alone",
    "named_repeatedly",
    "named_early",
    "title_capitals",
    "title_length",
    "title_weight",
    "namesakes",
)
TRAITS_OF_LAST = 4


@dataclass(frozen=True)
class Routes:
    """A rough chance of each step, from the graph and the readers, for looking several steps ahead."""

    forward: csr_array  # Likeliest first.
    backward: csr_array  # The same, transposed.
