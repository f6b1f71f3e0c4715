from uuid import UUID

from django import forms

from personas.conversing import LONGEST_MESSAGE


class MessageForm(forms.Form):
    text = forms.CharField(max_length=LONGEST_MESSAGE)
    key = forms.CharField(max_length=200, required=False)
    conversation = forms.UUIDField(required=False)  # From a page that was opened before it began.

    def conversation_id(self) -> UUID | None:
        self.full_clean()
        return self.cleaned_data.get("conversation") if self.is_bound else None
