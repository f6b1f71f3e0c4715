"""The twelve opinion types of the persona paper's table 1."""

import numpy as np

OPINION_TYPES = (
    "感情+", "感情-", "批評+", "批評-", "メリット+", "メリット-",
    "採否+", "採否-", "出来事+", "出来事-", "当為", "要望",
)  # fmt: skip
CLASSES = (None, *OPINION_TYPES)  # The order of every row of class scores.


def polarity(opinion_type: str | None) -> int:
    """1 or -1, and 0 for 当為, 要望 and no opinion."""
    return {"+": 1, "-": -1}.get(opinion_type[-1], 0) if opinion_type else 0


SIGNS = np.array([polarity(name) for name in OPINION_TYPES])


def opposite(opinion_type: str) -> str:
    """The same kind of opinion with the other sign. An unsigned type is its own opposite."""
    return opinion_type.translate({ord("+"): "-", ord("-"): "+"})
