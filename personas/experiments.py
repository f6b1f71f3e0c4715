"""What an arm of an experiment on a cast can be."""

from django import forms
from django.db.models import BLANK_CHOICE_DASH
from django.utils.translation import gettext_lazy as _

from storysite.interactions.forms import ArmForm


class PersonaArmForm(ArmForm):
    method = forms.ChoiceField(
        label=_("Method"),
        choices=[*BLANK_CHOICE_DASH, ("default", _("Default")), ("paper", _("The paper's model"))],
    )
