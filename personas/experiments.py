"""What an arm of an experiment on a cast can be."""

from django import forms
from django.db.models import BLANK_CHOICE_DASH
from django.utils.translation import gettext_lazy as _

from personas.models import Cast
from storysite.interactions.forms import ArmForm


class PersonaArmForm(ArmForm):
    method = forms.ChoiceField(label=_("Method"), choices=[*BLANK_CHOICE_DASH, *Cast.Method.choices])
