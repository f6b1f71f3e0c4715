"""The real site plus the yardstick for its speed: a view that only inserts one row."""

from uuid import uuid4

from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from storysite import urls
from storysite.interactions.models import Visitor


@csrf_exempt
def bare(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"id": Visitor.objects.create(id=uuid4()).id})


urlpatterns = [path("bare/", bare), *urls.urlpatterns]
