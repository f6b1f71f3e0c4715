"""The review page: one likely view at a time, and a key for each decision."""

from urllib.parse import urlencode

from django.core.exceptions import BadRequest, PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse

from personas import reviewing
from personas.admin.forms import DecisionForm
from personas.engine.analysis import OPINION_TYPES
from personas.models import Cast
from storysite.jobs.health import HealthAdmin

KEYS = dict(zip(OPINION_TYPES, "1q2w3e4r5t6y", strict=True))  # Two rows of the keyboard: for, and against.
UPCOMING = 3


def review(cast_admin: HealthAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    if not request.user.has_perm("personas.change_remark"):
        raise PermissionDenied
    cast = get_object_or_404(cast_admin.get_queryset(request), pk=pk)
    personas = list(cast.personas.all())
    persona = next((one for one in personas if one.pk == _number(request, "persona")), None)
    skipped = _number(request, "skip")
    here = {"persona": persona.pk if persona else "", "skip": skipped}
    if request.method == "POST":
        return redirect(
            f"{request.path}?{urlencode(here | {'last': _decide(cast, DecisionForm(request.POST))})}"
        )
    waiting = reviewing.queue(cast, persona, skipped)
    decided = reviewing.remarks_of(cast).filter(decided_at__isnull=False)
    context = cast_admin.admin_site.each_context(request) | {
        "title": cast.name,
        "opts": cast_admin.opts,
        "tabs": cast_admin.tabs(request, cast),
        "personas": personas,
        "persona": persona,
        "remark": next(iter(waiting), None),
        "upcoming": waiting[1 : 1 + UPCOMING],
        "last": decided.filter(pk=_number(request, "last")).select_related("utterance").first(),
        "decided": decided.count(),
        "skipped": skipped,
        "keys": KEYS,
    }
    return TemplateResponse(request, "personas/admin/review.html", context)


@transaction.atomic
def _decide(cast: Cast, form: DecisionForm) -> int:
    if not form.is_valid():
        raise BadRequest
    remark = get_object_or_404(reviewing.remarks_of(cast), pk=form.cleaned_data["remark"])
    decision, utterance = form.cleaned_data["decision"], remark.utterance
    if decision in OPINION_TYPES:
        remark.topic = form.cleaned_data["topic"] or remark.topic
        reviewing.approve(remark, decision)
    elif decision == "undo":
        reviewing.reopen(remark)
    else:
        reviewing.reject(remark)
    if decision in ("exclude", "undo"):
        utterance.excluded = decision == "exclude"
        utterance.save()
    return remark.pk


def _number(request: HttpRequest, name: str) -> int:
    value = request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 16 else 0
