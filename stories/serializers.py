"""The shapes of the story API's requests and responses."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from stories.engine import MAX_BRIDGES, ReasonKind
from stories.models import Recommender
from stories.reading import MAX_STEPS, MAX_TEXT, MAX_WORDS

MAX_LIMIT = 100


def document_id(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=500, trim_whitespace=False, **options)


class OwnText(serializers.Serializer):
    text = serializers.CharField(max_length=MAX_TEXT)


@extend_schema_field(
    {
        "oneOf": [
            {"type": "string", "description": "A document's id."},
            {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
        ]
    }
)
class StepField(serializers.CharField):
    """A document's id, or `{"text": …}` for the visitor's own text."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return OwnText().run_validation(data) if isinstance(data, dict) else super().run_validation(data)


class ShortList(serializers.ListField):
    """Refuses a list that is too long before it looks at the items."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class Asking(serializers.Serializer):
    method = serializers.ChoiceField(
        Recommender.Method.choices,
        required=False,
        help_text="The corpus's own when absent. Naming one leaves the caller out of experiments.",
    )
    visitor = serializers.CharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        max_length=200,
        help_text="From an earlier response.",
    )
    key = serializers.CharField(
        required=False, max_length=200, help_text="A retry with the same key and visitor is logged once."
    )


class NextRequest(Asking):
    chain = ShortList(
        child=StepField(max_length=500, trim_whitespace=False), min_length=1, max_length=MAX_STEPS
    )
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=10)
    theme = serializers.CharField(required=False, max_length=200, help_text="A theme or a category.")
    words = serializers.CharField(required=False, max_length=MAX_WORDS, help_text="Words to steer by.")
    goal = document_id(required=False, help_text="A document to walk towards.")
    liked = ShortList(child=document_id(), required=False, max_length=MAX_STEPS)
    disliked = ShortList(child=document_id(), required=False, max_length=MAX_STEPS)

    def validate_chain(self, chain: list[Any]) -> list[Any]:
        if sum(len(step["text"]) for step in chain if isinstance(step, dict)) > 5 * MAX_TEXT:
            raise serializers.ValidationError(f"A chain's texts hold at most {5 * MAX_TEXT:,} characters.")
        return chain


class BridgeRequest(Asking):
    chain = ShortList(
        child=document_id(allow_null=True),
        min_length=2,
        max_length=MAX_BRIDGES + 2,
        help_text="Start, pins and goal, with null for each open slot. Two ids alone get a suitable length.",
    )
    limit = serializers.IntegerField(min_value=1, max_value=20, default=5, help_text="Candidates a slot.")

    def validate_chain(self, chain: list[str | None]) -> list[str | None]:
        if chain[0] is None or chain[-1] is None:
            raise serializers.ValidationError("A chain begins and ends with a document's id.")
        given = [step for step in chain if step]
        if len(set(given)) < len(given):
            raise serializers.ValidationError("A chain names each document once.")
        return chain


class Explained(serializers.Serializer):
    reason = serializers.CharField(help_text="A sentence, in the language of Accept-Language.")
    reason_kind = serializers.ChoiceField([kind.value for kind in ReasonKind])
    terms = serializers.ListField(child=serializers.CharField())


class Offered(Explained):
    id = serializers.CharField()
    title = serializers.CharField()
    score = serializers.FloatField()


class Logged(serializers.Serializer):
    impression = serializers.UUIDField(allow_null=True, help_text="Null for a visitor who opted out.")
    visitor = serializers.CharField(help_text="Send it back, so that this visitor's steps count as one's.")


class NextResponse(Logged):
    method = serializers.CharField()
    results = Offered(many=True)


class BridgeSlot(serializers.Serializer):
    position = serializers.IntegerField(help_text="Its index in `chain`.")
    candidates = Offered(many=True)


class BridgeLink(Explained):
    strength = serializers.FloatField(help_text="The cosine between two neighbours in `chain`.")
    weakest = serializers.BooleanField()


class BridgeResponse(Logged):
    chain = serializers.ListField(child=serializers.CharField())
    slots = BridgeSlot(many=True)
    links = BridgeLink(many=True)
