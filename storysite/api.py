"""What the apps' API views share."""

from functools import cache
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework import serializers, status, views
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response


class Problem(serializers.Serializer):
    detail = serializers.CharField()


def validated(serializer_class: type[serializers.Serializer], request: Request) -> dict[str, Any]:
    """The request's body, checked by a serializer that needs no context."""
    if not isinstance(request.data, dict):
        raise ParseError("The body must be a JSON object.")
    return _shared(serializer_class).run_validation(request.data)


@cache
def _shared(serializer_class: type[serializers.Serializer]) -> serializers.Serializer:
    """Making a serializer copies every field, which costs far more than validating does."""
    return serializer_class()


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    """Also answers in JSON for a body that is too long, or too deep for the parser."""
    if isinstance(error, RequestDataTooBig):
        detail = f"The request body is over {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
        return Response({"detail": detail}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
    if isinstance(error, RecursionError):
        error = ParseError("The JSON is nested too deeply.")
    return views.exception_handler(error, context)
