from collections.abc import Iterable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpora.models import Document
from stories import bridging, catalogue, reasons, recommend, serializers
from stories.engine import Reason
from stories.pool import Offer
from stories.reading import Reading
from stories.shelf import Shelf
from storysite.api import Problem, validated
from storysite.interactions.callers import api_caller


class NextPages(APIView):
    @extend_schema(request=serializers.NextRequest, responses={200: serializers.NextResponse, 404: Problem})
    def post(self, request: Request, slug: str) -> Response:
        """The pages to read after a chain of pages."""
        shelf = Shelf.public(slug)
        data = validated(serializers.NextRequest, request)
        caller = api_caller(request, data.get("visitor") or "")
        found = recommend.next_pages(
            shelf,
            _reading(shelf, data),
            caller,
            method=data.get("method", ""),
            limit=data["limit"],
            key=data.get("key", ""),
        )
        return Response(
            {
                "impression": found.impression,
                "visitor": caller.token,
                "method": found.method,
                "results": [_offered(offer) for offer in found.offers],
            }
        )


class Bridges(APIView):
    @extend_schema(
        request=serializers.BridgeRequest,
        responses={200: serializers.BridgeResponse, 404: Problem, 409: Problem},
    )
    def post(self, request: Request, slug: str) -> Response:
        """A whole chain from a start to a goal, with candidates for each open slot."""
        shelf = Shelf.public(slug)
        data = validated(serializers.BridgeRequest, request)
        caller = api_caller(request, data.get("visitor") or "")
        known = _documents(shelf, chain=data["chain"])
        chain = [known.get(step) for step in data["chain"]]
        try:
            if len(chain) == 2:
                chain = bridging.suggested_chain(shelf, *(known[end] for end in data["chain"]))
            found = bridging.bridge(
                shelf,
                chain,
                caller,
                method=data.get("method", ""),
                limit=data["limit"],
                key=data.get("key", ""),
            )
        except bridging.NotTrained:
            problem = {"detail": "This corpus has no model yet. Try again shortly."}
            return Response(problem, status.HTTP_409_CONFLICT)
        return Response(
            {
                "impression": found.impression,
                "visitor": caller.token,
                "chain": [document.external_id for document in found.chain],
                "slots": [
                    {"position": position, "candidates": [_offered(offer) for offer in offers]}
                    for position, offers in found.slots.items()
                ],
                "links": [
                    {"strength": link.strength, "weakest": link.weakest, **_explained(link.reason)}
                    for link in found.links
                ],
            }
        )


def _reading(shelf: Shelf, data: dict[str, Any]) -> Reading:
    liked, disliked, theme = data.get("liked", ()), data.get("disliked", ()), data.get("theme", "")
    known = _documents(shelf, chain=data["chain"], goal=[data.get("goal")], liked=liked, disliked=disliked)
    if theme and theme not in catalogue.themes(shelf):
        raise ValidationError({"theme": ["This corpus has no such theme or category."]})
    return Reading(
        [known[step] if isinstance(step, str) else step["text"] for step in data["chain"]],
        theme=theme,
        words=data.get("words", ""),
        goal=known.get(data.get("goal", "")),
        liked=[known[name] for name in liked],
        disliked=[known[name] for name in disliked],
    )


def _documents(shelf: Shelf, **fields: Iterable[object]) -> dict[str, Document]:
    """Every document that these fields name. One that is not public is refused just as an unknown one is."""
    known = shelf.by_id(value for values in fields.values() for value in values if isinstance(value, str))
    for field, values in fields.items():
        for index, value in enumerate(values):
            if isinstance(value, str) and value not in known:
                raise ValidationError({field: [f"Item {index} is the id of no document in this corpus."]})
    return known


def _offered(offer: Offer) -> dict[str, Any]:
    entry = offer.entry
    return {"id": entry.external_id, "title": entry.title, "score": offer.score, **_explained(offer.reason)}


def _explained(reason: Reason) -> dict[str, Any]:
    return {"reason": reasons.sentence(reason), "reason_kind": reason.kind, "terms": reason.terms}
