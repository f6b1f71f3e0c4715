"""Views that belong to no one app."""

from http import HTTPStatus

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from storysite.jobs.models import Subject


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """Reading needs the database alone, so neither Redis nor the workers count here."""
    try:
        Subject.objects.exists()
    except DatabaseError:
        text, status = "The database does not answer.\n", HTTPStatus.SERVICE_UNAVAILABLE
    else:
        text, status = "ok\n", HTTPStatus.OK
    return HttpResponse(text, status=status, content_type="text/plain")
