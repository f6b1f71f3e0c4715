"""The API answers in JSON alone."""

from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.utils.encoders import JSONEncoder

_encode = JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


class Negotiation(DefaultContentNegotiation):
    """Neither `Accept` nor `?format=`, which the export uses, has a renderer to choose."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class Renderer(JSONRenderer):
    """An error may quote a lone surrogate from the request. UTF-8 has none, so it goes back escaped."""

    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else _encode(data).encode(errors="backslashreplace")
