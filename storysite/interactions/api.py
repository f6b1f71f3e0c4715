from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from storysite.api import Problem, validated
from storysite.interactions import recording
from storysite.interactions.models import Reaction


class ReactionSerializer(serializers.Serializer):
    impression = serializers.UUIDField()
    item = serializers.CharField(max_length=500, default="", allow_blank=True, trim_whitespace=False)
    kind = serializers.ChoiceField(Reaction.Kind.choices)
    key = serializers.CharField(max_length=200, default="", help_text="Makes a retry count once.")
    value = serializers.FloatField(min_value=0, max_value=86_400, default=None, allow_null=True)


class Reactions(APIView):
    authentication_classes = ()  # The impression's unguessable id is the credential.

    @extend_schema(request=ReactionSerializer, responses={204: None, 404: Problem})
    def post(self, request: Request) -> Response:
        """Log how a visitor reacted to an item that they were shown."""
        data = validated(ReactionSerializer, request)
        try:
            recording.record_reaction(data.pop("impression"), **data)
        except recording.UnknownImpression:
            raise NotFound("There is no such impression.") from None
        except recording.ItemNotShown:
            raise ValidationError({"item": ["That impression did not show this item."]}) from None
        return Response(status=status.HTTP_204_NO_CONTENT)
