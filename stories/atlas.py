"""The map of a corpus: a dot for each public document, and a story drawn over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from string import ascii_uppercase
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np
from django.db.models import F
from django.urls import reverse

from corpora.models import Document
from stories import catalogue, engine
from stories.models import Recommender
from stories.pool import rank
from stories.reading import Reading
from stories.shelf import Shelf

SIZE = np.array([440, 340])  # Of the drawing.
MAX_DOTS = 15_000
TINTS = 7  # The largest categories have one each, and all the others share one more.
LANDMARKS = 12
_MARGIN = 26
_MAX_ZOOM = 3
_RADIUS = 9
_FONT_SIZE = 12
_LABEL_EMS = 10


@dataclass
class Marker:
    title: str
    sign: str  # A step's number, or a candidate's letter.
    x: int
    y: int
    url: str = ""
    label: str = ""  # Empty where there is no room for it.
    label_x: int = 0
    label_y: int = 0


class Map(NamedTuple):
    dots_url: str
    tints: list[str]  # The category of each. The last is that of all the rest, and has no name.
    view_box: str  # The part of the dots' drawing that is shown.
    is_crowded: bool
    steps: list[Marker]
    candidates: list[Marker]
    landmarks: Sequence[Marker] = ()


def draw(shelf: Shelf, chain: Sequence[Document | str] = (), around: Sequence[Document] = ()) -> Map | None:
    """Closes in on the story. Texts, and pages newer than the model, have no place on it."""
    if shelf.model is None:
        return None
    steps = [(each, str(number)) for number, each in enumerate(chain, start=1) if isinstance(each, Document)]
    signed = [*steps, *zip(around, ascii_uppercase, strict=False)]
    known = engine.map_positions(shelf.model, [document.pk for document, _sign in signed])
    signed = [(document, sign) for document, sign in signed if document.pk in known]
    points = _on_paper(np.array([known[document.pk] for document, _sign in signed]).reshape(-1, 2))
    corner, zoom = _frame(points)
    spots = _spread((points - corner) * zoom).round().astype(int).tolist()
    markers = [Marker(str(each), sign, x, y) for (each, sign), (x, y) in zip(signed, spots, strict=True)]
    path = [marker for marker in markers if marker.sign.isdigit()]
    candidates = markers[len(path) :]
    _label([*reversed(path), *candidates])
    return Map(
        dots_url=f"{reverse('stories:dots', args=[shelf.corpus.slug])}?v={catalogue.edition(shelf)}",
        tints=_tints(shelf),
        view_box=" ".join(f"{number:.1f}" for number in (*corner, *SIZE / zoom)),
        is_crowded=shelf.model.size > 1000,
        steps=path,
        candidates=candidates,
    )


def overview(shelf: Shelf) -> Map | None:
    """The whole corpus, with well-known pages to start from that lie apart from each other."""

    def with_landmarks() -> Map | None:
        if not (shelf.model and (plain := draw(shelf))):
            return None
        known = [offer.document for offer in rank(shelf, Reading([]), Recommender.Method.POPULAR, 200)]
        positions = engine.map_positions(shelf.model, [document.pk for document in known])
        chosen: list[Marker] = []
        for document in known:
            x, y = _on_paper(np.array(positions[document.pk])).round().astype(int).tolist()
            if len(chosen) < LANDMARKS and all(abs(x - at.x) > 100 or abs(y - at.y) > 45 for at in chosen):
                chosen.append(Marker(str(document), "", x, y, document.get_absolute_url()))
        _label(chosen)
        return plain._replace(landmarks=[marker for marker in chosen if marker.label])

    return catalogue.until_edited(shelf, "overview", with_landmarks)


def dots(shelf: Shelf) -> str:
    """An SVG file with a path for each tint, which pages colour for themselves. It names nothing."""
    return catalogue.until_edited(shelf, "dots", lambda: _dots(shelf))


def _dots(shelf: Shelf) -> str:
    assert shelf.model
    stride = -(-shelf.model.size // MAX_DOTS)
    sample = shelf.documents().alias(rest=F("pk") % stride).filter(rest=0)
    category_of = dict(sample.values_list("pk", "category"))
    positions = engine.map_positions(shelf.model, list(category_of))
    points = _on_paper(np.array(list(positions.values())).reshape(-1, 2)).tolist()
    paths: dict[str, list[str]] = {name: [] for name in _tints(shelf)}
    for key, (x, y) in zip(positions, points, strict=True):
        paths.get(category_of[key], paths[""]).append(f"M{x:.1f} {y:.1f}h.1")
    drawn = (
        f'<path id="tint-{number}" vector-effect="non-scaling-stroke" d="{"".join(path)}"/>'
        for number, path in enumerate(paths.values())
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg">{"".join(drawn)}</svg>'


def _tints(shelf: Shelf) -> list[str]:
    return [*list(catalogue.categories(shelf))[:TINTS], ""]


def _on_paper(positions: np.ndarray) -> np.ndarray:
    return _MARGIN + positions * (SIZE - 2 * _MARGIN)


def _frame(points: np.ndarray) -> tuple[np.ndarray, float]:
    """The top left corner and the zoom of a view that holds all the points."""
    if not len(points):
        return np.zeros(2), 1.0
    low, high = points.min(axis=0), points.max(axis=0)
    zoom = float(np.clip(((SIZE - 4 * _MARGIN) / (high - low + 1)).min(), 1, _MAX_ZOOM))
    return np.clip((low + high - SIZE / zoom) / 2, 0, SIZE - SIZE / zoom), zoom


def _spread(points: np.ndarray) -> np.ndarray:
    """Nudge markers apart, since a page's candidates tend to lie on top of it."""
    turns = np.arange(len(points)) * 2.4  # Points that coincide need a direction to part in.
    points = points + np.column_stack([np.cos(turns), np.sin(turns)])
    for _round in range(12):
        apart = points[:, None] - points
        distance = np.linalg.norm(apart, axis=2, keepdims=True) + 1e-9
        push = apart / distance * np.maximum(3.6 * _RADIUS - distance, 0)
        points = np.clip(points + push.sum(axis=1) / 2, 2 * _RADIUS, SIZE - 2 * _RADIUS)
    return points


def _label(markers: list[Marker]) -> None:
    """Write each title on the first side of its marker where it covers nothing."""
    reach, height = _RADIUS + 3, _FONT_SIZE + 2
    taken = [(each.x - _RADIUS, each.y - _RADIUS, 2 * _RADIUS, 2 * _RADIUS) for each in markers]
    for marker in markers:
        text, width = _shortened(marker.title)
        beside = product((reach, -reach - width), (-height // 2,))
        over_and_under = product((-width // 2, -_RADIUS, _RADIUS - width), (-reach - height, reach))
        for right, down in (*beside, *over_and_under):
            x, y = marker.x + right, marker.y + down
            fits = 2 < x < SIZE[0] - width - 2 and 2 < y < SIZE[1] - height - 2
            if fits and not any(-width < x - a < w and -height < y - b < h for a, b, w, h in taken):
                taken.append((x, y, width, height))
                marker.label, marker.label_x, marker.label_y = text, x, y + _FONT_SIZE - 1
                break


def _shortened(title: str) -> tuple[str, int]:
    """A title cut to a label's length, and about how wide it is."""
    ems = 0.0
    for at, character in enumerate(title):
        if ems >= _LABEL_EMS:
            return f"{title[:at]}…", round((ems + 1) * _FONT_SIZE)
        ems += 1 if east_asian_width(character) in "WFA" else 0.68
    return title, round(ems * _FONT_SIZE)
