import pytest

from corpora.models import Corpus
from tests import roles

PAGES = {
    "miso": ("味噌", "大豆と麹と塩で仕込む発酵食品。醤油の親類で、木桶で熟成させる。"),
    "shoyu": ("醤油", "大豆と小麦の麹を塩水で仕込み、木桶で発酵させて搾る。"),
    "sake": ("日本酒", "米と麹と水を発酵させる。杜氏が冬に仕込む。"),
    "salt": ("塩", "海水を釜で煮詰める。味噌や漬物に欠かせない。"),
    "tea": ("緑茶", "茶葉を蒸して揉み、乾かす。急須で淹れる。"),
}


@pytest.fixture
def corpus(db):
    corpus = Corpus.objects.create(slug="kitchen", name="Kitchen", is_public=True)
    for name, (title, text) in PAGES.items():
        corpus.documents.create(external_id=name, title=title, text=text)
    return corpus


@pytest.fixture
def pages(corpus):
    return {document.external_id: document for document in corpus.documents.all()}


@pytest.fixture
def editor(client, corpus):
    """A client that is signed in as the corpus's editor."""
    client.force_login(roles.editor_of(corpus))
    return client


@pytest.fixture
def submit(editor):
    """Open a change form and save it with some values changed, as a browser would."""

    def submit(address, **changes):
        context = editor.get(address).context
        formsets = [inline.formset for inline in context["inline_admin_formsets"]]
        forms = [context["adminform"].form]
        forms += [form for formset in formsets for form in (formset.management_form, *formset)]
        values = {field.html_name: field.value() for form in forms for field in form} | changes
        return editor.post(
            address,
            {name: value for name, value in values.items() if value is not None and value is not False},
        )

    return submit
