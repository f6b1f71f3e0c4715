from typing import Any

from django.core.validators import URLValidator
from rest_framework import serializers

from corpora.editing import free_id
from corpora.models import Document
from corpora.readers import limits
from corpora.readers.values import tidy


class DocumentQuery(serializers.Serializer):
    drafts = serializers.BooleanField(
        default=False, help_text="Also what is not public. It needs the token of one of the corpus's editors."
    )


class DocumentsQuery(DocumentQuery):
    q = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="Words that a document must all hold."
    )


class ListedDocument(serializers.ModelSerializer):
    id = serializers.CharField(source="external_id")

    class Meta:
        model = Document
        fields = ["id", "title", "url", "date", "category"]


class WholeDocument(serializers.ModelSerializer):
    """The record that is imported and exported."""

    id = serializers.RegexField(
        r"\A[^\x00-\x1f]*\Z",
        source="external_id",
        required=False,
        max_length=limits.FIELD_CHARACTERS["id"],
        help_text="Made from the title when absent. It cannot change.",
    )

    class Meta:
        model = Document
        fields = ["id", "title", "text", "url", "date", "category", "credit", "published", "publish_at"]
        extra_kwargs = {
            "text": {"max_length": limits.TEXT_CHARACTERS, "trim_whitespace": False},
            "credit": {"max_length": limits.FIELD_CHARACTERS["credit"]},
            "url": {"validators": [URLValidator(["http", "https"])]},
        }

    def validate_id(self, given: str) -> str:
        if given != self.context.get("id", given):
            raise serializers.ValidationError("It differs from the id in the address.")
        if not self.instance and self.context["corpus"].documents.filter(external_id=given).exists():
            raise serializers.ValidationError("A document has this id already. PUT updates it.")
        return given

    def validate_text(self, text: str) -> str:
        return tidy(text)

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        # A misspelt `published` must not put a draft on the site.
        if unknown := self.initial_data.keys() - self.fields.keys():
            raise serializers.ValidationError(dict.fromkeys(sorted(unknown), "There is no such field."))
        if not any(fields.get(name, getattr(self.instance, name, "")).strip() for name in ("title", "text")):
            raise serializers.ValidationError("There is neither a title nor a text.")
        return fields

    def create(self, fields: dict[str, Any]) -> Document:
        corpus = self.context["corpus"]
        fields["external_id"] = fields.get("external_id") or free_id(corpus, fields.get("title", ""))
        return corpus.documents.create(**fields)
