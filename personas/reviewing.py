"""Editors' decisions on what the classifier found. Each holds at once, and feeds the next training."""

from itertools import islice

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from personas.engine.analysis import CLASSES
from personas.engine.correction import Guesses
from personas.models import Analysis, Cast, Persona, Remark
from personas.stage import Stage

_WINDOW = 200  # The classifier's likeliest, which the cast's correction then puts in order.


def remarks_of(cast: Cast, persona: Persona | None = None) -> QuerySet[Remark]:
    """Hidden personas' too, so that they can be reviewed before they are shown."""
    said = cast.utterances.filter(persona__isnull=False)
    said = said.filter(persona=persona) if persona else said
    # Not a join, so that the database walks the remarks' own indexes and stops when it has enough.
    return Remark.objects.filter(Exists(said.filter(pk=OuterRef("utterance"))))


def queue(cast: Cast, persona: Persona | None, skipped: int = 0) -> list[Remark]:
    """Undecided opinions, the likeliest views first."""
    waiting = remarks_of(cast, persona).filter(status__in=Remark.GUESSED, utterance__excluded=False)
    waiting = waiting.exclude(predicted="").select_related("utterance__persona").order_by("-quotable")
    rows = waiting[: skipped + 20 * _WINDOW].iterator(_WINDOW)
    allowed = (row for row in rows if not cast.excludes(row.utterance.text, row.key))
    remarks = list(islice(allowed, skipped + _WINDOW))
    if model := Stage(cast).model:
        guesses = model.correction.apply(
            Guesses.of([(row.scores, row.predicted, row.quotable) for row in remarks])
        )
        for remark, opinion, quotable in zip(
            remarks, guesses.opinion, guesses.quotable.tolist(), strict=True
        ):
            remark.predicted, remark.quotable = CLASSES[opinion] or "", quotable
    return sorted(remarks, key=lambda remark: -remark.quotable)[skipped:]


def approve(remark: Remark, opinion_type: str) -> None:
    """With no type, it is approved as a mere mention."""
    _decide(remark, Remark.Status.APPROVED, opinion_type)


def reject(remark: Remark) -> None:
    """The utterance is never again said about this topic."""
    _decide(remark, Remark.Status.REJECTED)


@transaction.atomic
def reopen(remark: Remark) -> None:
    """The utterance is analysed again, since the decision may have moved the guess to another topic."""
    Analysis.objects.filter(utterance=remark.utterance_id).delete()
    _decide(remark, Remark.Status.NAMED if remark.is_imported else Remark.Status.FOUND)


@transaction.atomic
def _decide(remark: Remark, status: Remark.Status, opinion_type: str = "") -> None:
    remark.status, remark.opinion_type = status, opinion_type
    remark.decided_at = None if status in Remark.GUESSED else timezone.now()
    remark.save()
    remark.utterance.cast.touch()
