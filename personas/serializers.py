from rest_framework import serializers

from personas.conversing import LONGEST_MESSAGE
from personas.engine.analysis import OPINION_TYPES
from personas.engine.model import METHODS
from personas.models import Turn

LONGEST_ANALYSIS = 20_000


class ReplyRequest(serializers.Serializer):
    text = serializers.CharField(max_length=LONGEST_MESSAGE)
    conversation = serializers.CharField(
        required=False,
        allow_null=True,
        allow_blank=True,
        help_text="From the last reply. Leave it out to begin.",
    )
    method = serializers.ChoiceField(METHODS, required=False, help_text="Naming one opts out of experiments.")
    visitor = serializers.CharField(required=False, allow_null=True, allow_blank=True, max_length=200)
    key = serializers.CharField(required=False, max_length=200, help_text="Makes a retry count once.")


class QuotationSource(serializers.Serializer):
    url = serializers.URLField(help_text="The original if it has an address, else `context`.")
    title = serializers.CharField(allow_blank=True)
    date = serializers.DateField(allow_null=True)
    credit = serializers.CharField(allow_blank=True)
    context = serializers.URLField(help_text="The page that shows the quotation among its neighbours.")  # type: ignore[assignment]


class Reply(serializers.Serializer):
    persona = serializers.CharField()
    item = serializers.CharField(help_text="Names this reply in a reaction.")
    kind = serializers.ChoiceField(Turn.Kind.values)
    text = serializers.CharField()
    topic = serializers.CharField(allow_null=True)
    opinion_type = serializers.ChoiceField(OPINION_TYPES, allow_null=True)
    source = QuotationSource(allow_null=True)  # type: ignore[assignment]


class Logged(serializers.Serializer):
    conversation = serializers.UUIDField()
    impression = serializers.UUIDField(allow_null=True)
    visitor = serializers.CharField()
    method = serializers.CharField()


class ReplyResponse(Logged, Reply):
    suggestions = serializers.ListField(
        child=serializers.CharField(), help_text="Topics that it has views on."
    )


class CastReplyResponse(Logged):
    replies = Reply(many=True)


class PersonaSummary(serializers.Serializer):
    slug = serializers.CharField()
    name = serializers.CharField()
    description = serializers.CharField()
    cast = serializers.CharField(source="cast.slug")


class AnalyseRequest(serializers.Serializer):
    text = serializers.CharField(max_length=LONGEST_ANALYSIS)


class AnalysedView(serializers.Serializer):
    topic = serializers.CharField(source="text")
    opinion_type = serializers.ChoiceField(OPINION_TYPES, allow_null=True)
    confidence = serializers.FloatField()
    quotable = serializers.FloatField(help_text="The probability that it stands alone as the writer's view.")


class AnalysedTarget(serializers.Serializer):
    text = serializers.CharField()
    score = serializers.FloatField()


class AnalysedSentence(serializers.Serializer):
    text = serializers.CharField()
    topics = serializers.ListField(child=serializers.CharField())
    opinion_type = serializers.ChoiceField(OPINION_TYPES, allow_null=True)
    confidence = serializers.FloatField()
    stands_alone = serializers.FloatField()
    views = AnalysedView(many=True, help_text="The topics on which the sentence gives an opinion.")
    targets = AnalysedTarget(
        many=True, help_text="The noun compounds that it is likely to judge, best first."
    )


class AnalyseResponse(serializers.Serializer):
    sentences = AnalysedSentence(many=True)
