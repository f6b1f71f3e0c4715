from collections.abc import Iterator

from django.db import models
from django.utils.translation import gettext_lazy as _

from corpora.models import Corpus, Upload
from corpora.models.uploads import VISIBILITY_FIELDS
from corpora.outcomes import Atomic, Outcome
from corpora.readers.source import Entries
from personas.models.casts import Persona


class UtteranceUpload(Upload):
    target_field = "persona"
    mappable_fields = {
        "text": _("text"),
        "topics": _("topics"),
        "opinion_type": _("opinion type"),
        "title": _("title"),
        "url": _("source URL"),
        "date": _("date"),
        "credit": _("credit"),
        **VISIBILITY_FIELDS,
    }

    persona = models.ForeignKey(Persona, models.CASCADE, related_name="uploads", verbose_name=_("persona"))
    corpus = models.ForeignKey(
        Corpus,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("or a corpus"),
        help_text=_(
            "Its documents must be this persona's own words. Each is quoted only while it is public."
        ),
    )

    class Meta(Upload.Meta):
        verbose_name = _("utterance import")
        verbose_name_plural = _("utterance imports")

    @property
    def subject_key(self) -> str:
        return self.persona.cast.subject_id

    def store(self, entries: Entries, *, dry_run: bool, atomic: Atomic) -> Iterator[Outcome]:
        from personas import importing  # It imports these models.

        options = {"dry_run": dry_run, "overwrite": self.overwrite}
        found = importing.corpus_passages(self.corpus) if self.corpus else importing.passages(entries)
        return importing.import_utterances(self.persona.cast, self.persona, found, atomic=atomic, **options)
