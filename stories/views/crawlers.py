"""The sitemap and robots.txt."""

from datetime import datetime

from django.contrib.sitemaps import Sitemap
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from corpora.models import Corpus, Document
from stories.models import KeptStory


class Corpora(Sitemap):
    def items(self) -> QuerySet[Corpus]:
        return Corpus.objects.public()


class Pages(Sitemap):
    limit = 1000

    def items(self) -> QuerySet[Document]:
        listed = Document.objects.public().only("corpus", "title", "updated_at")
        return listed.prefetch_related("corpus").order_by("pk")

    def lastmod(self, document: Document) -> datetime:
        return document.updated_at

    def get_latest_lastmod(self) -> None:
        """Django would load every document to find it."""


class Stories(Sitemap):
    def items(self) -> QuerySet[KeptStory]:
        return KeptStory.objects.listed().order_by("pk")


SITEMAPS = {"corpora": Corpora, "pages": Pages, "stories": Stories}


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "stories/robots.txt", content_type="text/plain")
