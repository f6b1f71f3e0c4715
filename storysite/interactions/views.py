from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from storysite.interactions import privacy
from storysite.interactions.callers import page_caller


@require_http_methods(["GET", "HEAD", "POST"])
def privacy_notice(request: HttpRequest) -> HttpResponse:
    caller = page_caller(request)
    if request.method == "POST":
        privacy.choose(caller.id, **{name: name in request.POST for name in ("opted_out", "shares_texts")})
        return _back_to_notice("saved")
    context = {
        "choices": privacy.choices_of(caller.id),
        "privacy_control": caller.privacy_control,
        "retention_days": settings.STORYSITE_RETENTION_DAYS,
        "done": request.GET.get("done"),
    }
    return render(request, "interactions/privacy.html", context)


@require_POST
def erase(request: HttpRequest) -> HttpResponse:
    privacy.erase(page_caller(request).id)
    return _back_to_notice("erased")


def _back_to_notice(done: str) -> HttpResponse:
    return redirect(reverse("interactions:privacy", query={"done": done}))
