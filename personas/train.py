"""The trainer that `storysite.jobs` calls for a cast."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from personas.analysing import analyse_cast
from personas.engine.correction import Correction, Guesses
from personas.engine.evaluation import stance_report
from personas.engine.fit import cells_of, fit
from personas.engine.model import CastModel
from personas.engine.ranker import Line
from personas.engine.remarks import Remarks, class_numbers
from personas.engine.stance import QUOTABLE
from personas.importing import follow_documents
from personas.models import Cast, Remark, Utterance
from storysite.jobs.bundles import Bundle
from storysite.jobs.models import Subject
from storysite.jobs.runner import Progress
from storysite.jobs.training import Trained

BATCH = 5000


def train_cast(subject: Subject, _previous: Bundle | None, progress: Progress) -> Trained:
    cast = Cast.objects.get(subject=subject)
    follow_documents(cast)
    analyse_cast(cast, progress)
    personas = list(cast.personas.filter(is_public=True).values_list("pk", flat=True))
    correction = learn_correction(cast)
    progress("reading remarks", 0, 1)
    remarks, keys = read_remarks([(cast, correction)], personas)
    model = fit(remarks, keys, personas, correction, cast.product_settings, read_lines, progress)
    progress("evaluating", 0, 1)
    report = {
        "personas": len(personas),
        "topics": len(keys),
        "opinions": int(np.count_nonzero(remarks.opinion)),
        "views": int(np.count_nonzero((remarks.opinion > 0) & (remarks.quotable >= QUOTABLE))),
        **stance_report(cells_of(remarks, len(keys), len(personas)), model.prior, cast.product_settings),
    }
    return Trained(model.to_bundle(), CastModel.from_bundle, report)


def learn_correction(cast: Cast) -> Correction:
    decided = Remark.objects.filter(decided_at__isnull=False, utterance__cast=cast).in_use(rejected_too=True)
    rows = list(decided.values_list("scores", "predicted", "quotable", "opinion_type"))
    return Correction.fit(Guesses.of([row[:3] for row in rows]), class_numbers(row[3] for row in rows))


def read_remarks(
    casts: Iterable[tuple[Cast, Correction]], personas: Sequence[int]
) -> tuple[Remarks, np.ndarray]:
    """The remarks of these personas and of nobody, and the sorted keys that their topic numbers stand for."""
    speakers = {key: number for number, key in enumerate([*personas, None])}
    topics: dict[str, int] = {}
    parts = []
    for cast, correction in casts:
        rows = Remark.objects.in_use().filter(utterance__cast=cast)
        columns = "pk", "utterance", "utterance__persona", "key", "status", "opinion_type", "prominence"
        guessed = "scores", "predicted", "quotable"
        found = rows.values_list(*columns, *guessed, "utterance__text").iterator(BATCH)
        usable = (row for row in found if row[2] in speakers and not cast.excludes(row[-1], row[3]))
        while batch := list(islice(usable, BATCH)):
            parts.append(_columns(batch, speakers, topics, correction))
    remarks = Remarks.joined(parts)
    keys = np.array(list(topics), str)
    order = keys.argsort()
    remarks.topic[:] = order.argsort()[remarks.topic]
    return remarks[remarks.id.argsort()], keys[order]


def _columns(
    rows: list[tuple], speakers: dict[int | None, int], topics: dict[str, int], correction: Correction
) -> Remarks:
    ids, utterances, personas, keys, statuses, labels, prominence, *_rest = zip(*rows, strict=True)
    guesses = correction.apply(Guesses.of([row[7:10] for row in rows]))
    is_trusted = np.array([status in Remark.TRUSTED for status in statuses])
    opinion = np.where(is_trusted, class_numbers(labels), guesses.opinion)
    return Remarks(
        np.array(ids),
        np.array(utterances),
        np.array([speakers[persona] for persona in personas], np.int32),
        np.array([topics.setdefault(key, len(topics)) for key in keys], np.int32),
        opinion.astype(np.int8),
        is_trusted,
        np.where(is_trusted, 1, guesses.quotable).astype(np.float32) * (opinion > 0),
        np.array(prominence, np.float32),
    )


def read_lines(ids: np.ndarray) -> list[Line]:
    """One for each id. An utterance that was deleted meanwhile is an empty line."""
    lines = []
    for start in range(0, len(ids), BATCH):
        keys = ids[start : start + BATCH].tolist()
        rows = Utterance.objects.filter(pk__in=keys).values_list(
            "pk", "text", "analysis__paths", "analysis__phrasing"
        )
        found = {
            key: Line(text, bytes(paths or b""), bytes(phrasing or b""))
            for key, text, paths, phrasing in rows
        }
        lines += [found.get(key, Line("", b"", b"")) for key in keys]
    return lines
