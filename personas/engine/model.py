"""Everything that a cast learns, as one bundle. It holds no utterance, only the ids of the best remarks."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields, is_dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from .correction import Correction
from .counts import Cells
from .prior import Prior
from .product_model import ProductModel
from .remarks import Remarks
from .stance import Evidence, Opinion, Stance, stances

DEFAULT, PAPER = METHODS = ("default", "paper")

Opinions = tuple[tuple[Opinion, ...], ...]  # Each persona's on one topic and, last, the unattributed.


@dataclass(frozen=True)
class Topics:
    keys: np.ndarray  # Sorted. A topic's number is its position here.
    readings: np.ndarray  # Sorted, in katakana.
    read_as: np.ndarray  # The topic of each reading; the most spoken of comes first.
    featured: np.ndarray  # Topics on which there are views, those with the most voices first.
    favourites: np.ndarray  # (personas, 2, a few): each one's surest likes and dislikes, padded with -1.

    def number(self, key: str) -> int | None:
        at = _position(self.keys, key)
        return at if at < len(self.keys) and self.keys[at] == key else None

    def named(self, numbers: np.ndarray) -> list[str]:
        return self.keys[numbers[numbers >= 0]].tolist()

    def sounding_like(self, reading: str) -> list[str]:
        at = _position(self.readings, reading)
        return self.named(self.read_as[at : at + 3][self.readings[at : at + 3] == reading])


@dataclass(frozen=True)
class CastModel:
    personas: list[int]  # Their ids. A persona's number is its position here.
    topics: Topics
    shortlist: Remarks  # Each cell's best remarks, sorted by topic.
    place: np.ndarray  # (shortlist,): its rank among its cell's remarks on that side, from 0.
    style: np.ndarray  # (shortlist, methods): how much each sounds like its speaker.
    fainter: Cells  # The opinions that missed the shortlist.
    prior: Prior
    product: ProductModel
    correction: Correction

    def listed(self, key: str) -> range:
        """A topic's rows in the shortlist."""
        return _rows(self.shortlist.topic, self.topics.number(key))

    @cached_property
    def stances(self) -> Callable[[str, Opinions, str], list[Stance]]:
        """Each persona's stance. The opinions are part of the cache's key, so nothing stale is served."""
        return lru_cache(maxsize=2048)(self._stances)

    def _stances(self, key: str, opinions: Opinions, method: str) -> list[Stance]:
        number = self.topics.number(key)
        if method == PAPER and number is not None:
            everyone = np.arange(len(self.personas))
            return list(map(Stance.likeliest, self.product.predict(np.full_like(everyone, number), everyone)))
        rows = _rows(self.fainter.topic, number)
        fainter = {int(self.fainter.speaker[row]): self.fainter.counts[row] for row in rows}
        return stances([Evidence.of(own, fainter.get(at, 0)) for at, own in enumerate(opinions)], self.prior)

    def to_bundle(self) -> dict[str, Any]:
        bundle: dict[str, Any] = {}
        for part in fields(self):
            value = getattr(self, part.name)
            if is_dataclass(part.type):
                bundle |= {f"{part.name}.{name}": item for name, item in asdict(value).items()}
            else:
                bundle[part.name] = value
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Mapping[str, Any]) -> Self:
        def load(name: str, kind: Any) -> Any:
            if isinstance(kind, type) and is_dataclass(kind):
                return kind(*(bundle[f"{name}.{item.name}"] for item in fields(kind)))
            return bundle[name]

        return cls(*(load(part.name, part.type) for part in fields(cls)))


def _position(words: np.ndarray, word: str) -> int:
    """Searching with a value of another type would copy the whole array."""
    return int(words.searchsorted(np.array(word, words.dtype)))


def _rows(numbers: np.ndarray, number: int | None) -> range:
    if number is None:
        return range(0)
    return range(*numbers.searchsorted(np.array([number, number + 1], numbers.dtype)))
