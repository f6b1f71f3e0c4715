"""What is not public is neither shown nor named, from the very next request."""

from datetime import timedelta

import pytest
from django.utils import timezone

from corpora.models import Document
from stories.models import KeptStory
from tests.stories.pages.visitors import Tab

WITHDRAWALS = {
    "draft": lambda page: page.update(published=False),
    "scheduled": lambda page: page.update(publish_at=timezone.now() + timedelta(days=1)),
    "deleted": lambda page: page.delete(),
}


@pytest.fixture
def secret(corpus, untrained):
    return Document.objects.create(
        corpus=corpus, external_id="secret", title="機密", category="極秘", text="機密の陶器と茶碗と参道。"
    )


@pytest.fixture
def everywhere(secret, tab):
    """Addresses that all show the secret page to this visitor."""
    addresses = [tab.url, "/", "/read/京/", "/read/京/pages/", "/read/京/search/?q=陶器", "/stories/"]
    addresses += ["/read/京/titles/?q=機", f"{tab.url}pictures/?around={secret.pk}"]
    addresses.append(tab.press("Steer this way", goal="機密", theme="極秘").url)
    addresses.append(tab.choose("機密").url)
    addresses += [tab.press("Not this").jump("茶道").url, f"{tab.url}pictures/"]
    addresses += [tab.press("Finish").press("Share by link").url, f"{tab.url}download/"]
    KeptStory.objects.update(is_approved=True)
    addresses.append(tab.open("/read/京/bridge/?start=清水寺&goal=茶道&length=7").url)
    assert [address for address in addresses if "機密" not in tab.open(address).html] == []
    return addresses


@pytest.mark.parametrize("how", WITHDRAWALS)
def test_a_withdrawn_page_is_named_nowhere(everywhere, tab, secret, how):
    dots = tab.open("/read/京/dots.svg").html.count("M")
    WITHDRAWALS[how](Document.objects.filter(pk=secret.pk))
    for address in everywhere:
        assert "機密" not in tab.open(address).html, address
        assert "極秘" not in tab.html, address
    assert tab.open("/read/京/dots.svg").html.count("M") == dots - 1
    assert f"/{secret.pk}/" not in tab.open("/sitemap-pages.xml").html


def test_it_is_answered_like_a_page_that_never_was(secret, tab, pages):
    secret.published = False
    secret.save()
    for address in ("/read/京/{}/x/", f"/read/京/bridge/chain/?chain={pages['tea'].pk}.0.{{}}"):
        answers = [Tab().open(address.format(key), status=404).texts("main") for key in (secret.pk, 10**9)]
        assert answers[0] == answers[1]
    assert "not available" in tab.press("機密", ".offers h3", status=400).html


def test_a_story_goes_on_from_a_withdrawn_page(secret, tab):
    tab.choose("機密")
    secret.delete()
    assert "no longer available" in tab.reload().html
    assert tab.press("Steer this way", words="粘土").texts(".removable") == ["Words 粘土"]
    assert tab.choose("陶器").trail == ["清水寺", "陶器"]


def test_a_corpus_that_goes_private_takes_all_its_addresses_along(everywhere, tab, corpus):
    corpus.is_public = False
    corpus.save()
    for address in [*everywhere, "/read/京/dots.svg", "/sitemap-corpora.xml"]:
        tab.open(address, status=200 if address in ("/", "/stories/", "/sitemap-corpora.xml") else 404)
        assert not any(name in tab.html for name in ("Kyoto", "清水寺", "茶道", 'href="/read/', "<loc>")), (
            address
        )
