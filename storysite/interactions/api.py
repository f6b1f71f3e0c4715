import math

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from storysite.api import Problem, validated
from storysite.interactions import privacy, recording
from storysite.interactions.callers import Caller, api_caller
from storysite.interactions.exports.delivery import download
from storysite.interactions.exports.formats import FORMATS
from storysite.interactions.exports.selection import TRAFFIC, ExportForm
from storysite.interactions.models import Reaction


class ReactionSerializer(serializers.Serializer):
    impression = serializers.UUIDField()
    item = serializers.CharField(max_length=500, default="", allow_blank=True, trim_whitespace=False)
    kind = serializers.ChoiceField(Reaction.Kind.choices)
    key = serializers.CharField(
        max_length=200, default="", allow_blank=True, help_text="Makes a retry count once."
    )
    value = serializers.FloatField(
        min_value=0, max_value=86_400, default=None, allow_null=True, help_text="For `read`, the seconds."
    )

    def validate_value(self, value: float | None) -> float | None:
        if value is not None and math.isnan(value):
            self.fields["value"].fail("invalid")
        return value


class Reactions(APIView):
    authentication_classes = ()  # The impression's unguessable id is the credential.

    @extend_schema(request=ReactionSerializer, responses={204: None, 404: Problem})
    def post(self, request: Request) -> Response:
        """Log how a visitor reacted to an item that they were shown."""
        data = validated(ReactionSerializer, request)
        try:
            if api_caller(request).is_logged:
                recording.record_reaction(data.pop("impression"), **data)
        except recording.UnknownImpression:
            raise NotFound("There is no such impression.") from None
        except recording.ItemNotShown:
            raise ValidationError({"item": ["That impression did not show this item."]}) from None
        return Response(status=status.HTTP_204_NO_CONTENT)


class VisitorSerializer(serializers.Serializer):
    visitor = serializers.CharField(max_length=200, help_text="The token that an earlier response gave.")


class ChoicesSerializer(VisitorSerializer):
    opted_out = serializers.BooleanField(required=False, help_text="Log nothing, and join no experiment.")
    shares_texts = serializers.BooleanField(required=False, help_text="Exports may hold the visitor's words.")


def _known_caller(request: Request, token: str) -> Caller:
    caller = api_caller(request, token)
    if not caller.returning:
        raise ValidationError({"visitor": ["This site did not give out that token."]})
    return caller


class Privacy(APIView):
    authentication_classes = ()

    @extend_schema(request=ChoicesSerializer, responses=ChoicesSerializer)
    def post(self, request: Request) -> Response:
        """Change a visitor's privacy choices. Those left out stay, so the token alone reads them."""
        data = validated(ChoicesSerializer, request)
        caller = _known_caller(request, data.pop("visitor"))
        chosen = privacy.choose(caller.id, **data)
        return Response(ChoicesSerializer({**vars(chosen), "visitor": caller.token}).data)


class Erasure(APIView):
    authentication_classes = ()

    @extend_schema(request=VisitorSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Delete a visitor's log, stories and conversations."""
        privacy.erase(_known_caller(request, validated(VisitorSerializer, request)["visitor"]).id)
        return Response(status=status.HTTP_204_NO_CONTENT)


class MayExport(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.user.has_perm("interactions.export_impression")


class Export(APIView):
    permission_classes = (MayExport,)

    @extend_schema(
        parameters=[
            OpenApiParameter("format", enum=list(FORMATS), default="csv"),
            OpenApiParameter("corpus", description="A corpus's slug."),
            OpenApiParameter("cast", description="A cast's slug."),
            OpenApiParameter("experiment", description="An experiment's name."),
            OpenApiParameter("since", OpenApiTypes.DATE, description="The first day."),
            OpenApiParameter("until", OpenApiTypes.DATE, description="The last day, which is included."),
            OpenApiParameter("traffic", enum=list(TRAFFIC), default="human"),
        ],
        responses={(200, "application/zip"): OpenApiTypes.BINARY, 401: Problem, 403: Problem},
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        """Download the log as a zip file, with a data dictionary. Needs the permission to export."""
        form = ExportForm(request.query_params)
        if not form.is_valid():
            raise ValidationError({name: [str(e) for e in errors] for name, errors in form.errors.items()})
        return download(form.export())
