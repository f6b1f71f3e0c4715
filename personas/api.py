from typing import Any

from django.core.exceptions import ValidationError as InvalidValue
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from personas import serializers
from personas.answers import Answer, offer, shown
from personas.conversing import Exchange, converse
from personas.engine.analysis import NotJapanese, analyse_text
from personas.models import Cast, Conversation, Persona
from personas.stage import public_cast, public_persona
from storysite.api import Problem, validated
from storysite.interactions.callers import api_caller


class Personas(ListAPIView):
    """The personas that can be talked to."""

    queryset = Persona.objects.public().select_related("cast")
    serializer_class = serializers.PersonaSummary


class PersonaReply(APIView):
    @extend_schema(request=serializers.ReplyRequest, responses={200: serializers.ReplyResponse, 404: Problem})
    def post(self, request: Request, slug: str) -> Response:
        """One persona's reply to a message."""
        persona = public_persona(slug)
        exchange, logged = _converse(request, persona.cast, persona)
        [answer] = shown(persona.cast, exchange.turns, [persona])
        offer(exchange.stage, answer, exchange.history)
        return Response(logged | _reply(request, answer, exchange) | {"suggestions": answer.suggestions})


class CastReply(APIView):
    @extend_schema(
        request=serializers.ReplyRequest, responses={200: serializers.CastReplyResponse, 404: Problem}
    )
    def post(self, request: Request, slug: str) -> Response:
        """The reply of every persona in a cast to one message."""
        cast = public_cast(slug)
        exchange, logged = _converse(request, cast, None)
        answers = shown(cast, exchange.turns, exchange.stage.personas)
        return Response(logged | {"replies": [_reply(request, answer, exchange) for answer in answers]})


class Analyse(APIView):
    @extend_schema(request=serializers.AnalyseRequest, responses=serializers.AnalyseResponse)
    def post(self, request: Request) -> Response:
        """The topics and opinions of each sentence of a Japanese text. Nothing is stored."""
        try:
            sentences = analyse_text(validated(serializers.AnalyseRequest, request)["text"])
        except NotJapanese as error:
            raise ValidationError({"text": [str(error)]}) from None
        rows = [
            {
                "text": sentence.text,
                "topics": list(dict.fromkeys(topic.text for topic in sentence.topics)),
                "opinion_type": sentence.opinion_type,
                "confidence": sentence.confidence,
                "stands_alone": sentence.stands_alone,
                "views": [topic for topic in sentence.topics if topic.opinion_type],
                "targets": sentence.targets,
            }
            for sentence in sentences
        ]
        return Response(serializers.AnalyseResponse({"sentences": rows}).data)


def _converse(request: Request, cast: Cast, persona: Persona | None) -> tuple[Exchange, dict[str, Any]]:
    data = validated(serializers.ReplyRequest, request)
    caller = api_caller(request, data.get("visitor") or "")
    try:
        conversation = cast.conversations.get(pk=data["conversation"]) if data.get("conversation") else None
    except (Conversation.DoesNotExist, InvalidValue):
        raise ValidationError(
            {"conversation": ["There is no such conversation. Leave this out to begin."]}
        ) from None
    options = {name: data.get(name, "") for name in ("method", "key")}
    exchange = converse(cast, persona, data["text"], caller, conversation=conversation, **options)
    return exchange, {
        "conversation": exchange.conversation.pk,
        "impression": exchange.turns[0].impression,
        "visitor": caller.token,
        "method": exchange.stage.method,
    }


def _reply(request: Request, answer: Answer, exchange: Exchange) -> dict[str, Any]:
    turn, source = answer.turn, None
    if utterance := answer.utterance:
        citation = utterance.citation()
        source = citation._asdict() | {
            "url": request.build_absolute_uri(citation.url or utterance.get_absolute_url()),
            "context": request.build_absolute_uri(utterance.get_absolute_url()),
        }
    return {
        "persona": turn.persona.slug,
        "item": turn.item,
        "kind": turn.kind,
        "text": answer.text,
        "topic": turn.topic or exchange.subject or None,
        "opinion_type": turn.opinion_type or None,
        "source": source,
    }
