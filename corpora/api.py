"""Documents: anyone reads the public ones, and an editor's token writes those of their corpora."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import NotAuthenticated, NotFound
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from corpora import search
from corpora.models import Corpus, Document, DocumentQuerySet
from corpora.serializers import DocumentQuery, DocumentsQuery, ListedDocument, WholeDocument
from storysite.api import Problem

_REFUSALS = {401: Problem, 403: Problem, 404: Problem}


class DocumentView(GenericAPIView):
    # Not the session: a signed-in editor's browser gets what any visitor's does.
    authentication_classes = [TokenAuthentication]
    serializer_class = WholeDocument
    queryset = Document.objects.none()

    def initial(self, request: Request, *args: Any, **address: Any) -> None:
        super().initial(request, *args, **address)
        if request.method not in SAFE_METHODS:  # Settled before a transaction takes the write lock.
            if not request.user.is_authenticated:
                raise NotAuthenticated
            self.record = request.data

    def readable(self, *, drafts: bool) -> DocumentQuerySet:
        if drafts:
            return self.own_corpus("view").documents.all()
        return _one(Corpus.objects.public(), "slug", self.kwargs["slug"]).documents.released()

    def own_corpus(self, verb: str) -> Corpus:
        """Someone else's corpus is answered as an unknown one."""
        user = self.request.user
        if not (user.is_staff and user.has_perm(f"corpora.{verb}_document")):
            self.permission_denied(self.request)
        corpora = Corpus.objects.editable_by(user)
        if verb != "view":  # Writers take turns, with each other and with imports.
            corpora = corpora.select_for_update(of=["self"], no_key=True)
        return _one(corpora, "slug", self.kwargs["slug"])

    def write(self, corpus: Corpus, document: Document | None, **address: str) -> Response:
        record = WholeDocument(
            document,
            data=address | self.record if isinstance(self.record, dict) else self.record,
            context={"corpus": corpus, **address},
        )
        record.is_valid(raise_exception=True)
        record.save()
        return Response(record.data, status.HTTP_200_OK if document else status.HTTP_201_CREATED)


class Documents(DocumentView):
    @extend_schema(
        operation_id="corpora_documents_list",
        parameters=[DocumentsQuery],
        responses={200: ListedDocument(many=True), **_REFUSALS},
    )
    def get(self, request: Request, slug: str) -> Response:
        """A corpus's public documents, in the order of their arrival or, with `q`, best match first."""
        query = DocumentsQuery().run_validation(request.query_params)
        documents = self.readable(drafts=query["drafts"]).brief()
        rows: Any = search.Results(documents, query["q"]) if query["q"] else documents.order_by("pk")
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(ListedDocument(page, many=True).data)

    @extend_schema(responses={201: WholeDocument, **_REFUSALS})
    @transaction.atomic
    def post(self, request: Request, slug: str) -> Response:
        """Add a document."""
        return self.write(self.own_corpus("add"), None)


class OneDocument(DocumentView):
    @extend_schema(parameters=[DocumentQuery], responses={200: WholeDocument, **_REFUSALS})
    def get(self, request: Request, slug: str, id: str) -> Response:
        """A public document, with its text."""
        query = DocumentQuery().run_validation(request.query_params)
        return Response(WholeDocument(_one(self.readable(**query), "external_id", id)).data)

    @extend_schema(responses={200: WholeDocument, 201: WholeDocument, **_REFUSALS})
    @transaction.atomic
    def put(self, request: Request, slug: str, id: str) -> Response:
        """Update the document with this id, or add it. A field that is left out keeps its value."""
        corpus = self.own_corpus("change")
        if document := _first(corpus.documents.select_for_update(), "external_id", id):
            return self.write(corpus, document, id=id)
        return self.write(self.own_corpus("add"), None, id=id)

    @extend_schema(responses={200: WholeDocument, **_REFUSALS})
    @transaction.atomic
    def patch(self, request: Request, slug: str, id: str) -> Response:
        """Update a document that exists."""
        corpus = self.own_corpus("change")
        return self.write(corpus, _one(corpus.documents.select_for_update(), "external_id", id), id=id)

    @extend_schema(responses={204: None, **_REFUSALS})
    @transaction.atomic
    def delete(self, request: Request, slug: str, id: str) -> Response:
        _one(self.own_corpus("delete").documents.all(), "external_id", id).delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


def _first(rows: QuerySet, field: str, value: str) -> Any:
    return None if "\0" in value else rows.filter(**{field: value}).first()  # Postgres refuses NUL.


def _one(rows: QuerySet, field: str, value: str) -> Any:
    if found := _first(rows, field, value):
        return found
    raise NotFound
