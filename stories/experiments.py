"""What an arm of an experiment on a corpus can be."""

from typing import Any

from django import forms
from django.db.models import BLANK_CHOICE_DASH
from django.utils.translation import gettext_lazy as _

from stories.models import Recommender
from stories.pool import NO_RECOMMENDATIONS
from storysite.interactions.forms import ArmForm


def _as_on_the_corpus(name: str) -> forms.Field:
    setting: Any = Recommender._meta.get_field(name)
    return setting.formfield(validators=setting.validators)


class StoryArmForm(ArmForm):
    """An arm holds every setting, so that editing the corpus's recommender cannot change a running one."""

    method = forms.ChoiceField(
        label=_("Method"),
        choices=[
            *BLANK_CHOICE_DASH,
            *Recommender.Method.choices,
            (NO_RECOMMENDATIONS, _("No recommendations")),
        ],
    )
    list_length = _as_on_the_corpus("list_length")
    exploration = _as_on_the_corpus("exploration")
    drift = _as_on_the_corpus("drift")

    @classmethod
    def usual_settings(cls, subject_key: str) -> dict[str, Any]:
        recommender = Recommender.objects.filter(corpus__subject=subject_key).first() or Recommender()
        return {name: getattr(recommender, name) for name in cls.setting_names()}
