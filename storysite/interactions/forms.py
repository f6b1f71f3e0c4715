from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from storysite.interactions.models import Arm, Experiment
from storysite.jobs.models import Subject


class ExperimentForm(forms.ModelForm):
    class Meta:
        model = Experiment
        fields = ["name", "subject", "hypothesis"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if "subject" in self.fields:
            keys = Subject.objects.order_by("key").values_list("key", flat=True)
            self.fields["subject"] = forms.ChoiceField(
                label=_("Corpus or cast"),
                choices=[("", "---------"), *((key, key) for key in keys)],
                help_text=_("Save, and then add the arms."),
            )


class ArmForm(forms.ModelForm):
    """`settings.STORYSITE_ARM_FORMS` names a subclass for each kind of subject.

    It declares the choice of `method`. Any other field that it declares is kept in `Arm.settings`.
    """

    class Meta:
        model = Arm
        fields = ["name", "weight", "method"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial |= self.instance.settings

    @classmethod
    def setting_names(cls) -> list[str]:
        return [name for name in cls.declared_fields if name not in ArmForm.Meta.fields]

    @classmethod
    def usual_settings(cls, subject_key: str) -> dict[str, Any]:
        """What a new arm starts from."""
        return {}

    def save(self, commit: bool = True) -> Arm:
        self.instance.settings = {name: self.cleaned_data[name] for name in self.setting_names()}
        return super().save(commit)
