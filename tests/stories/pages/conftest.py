import pytest

from corpora.models import Corpus, Document
from stories.models import Recommender
from tests.stories.pages.visitors import Tab
from tests.stories.test_api import PAGES


@pytest.fixture(autouse=True)
def _guides(settings):
    settings.STORYSITE_GUIDES = "tests.stories.pages.visitors"


@pytest.fixture
def corpus(db):
    corpus = Corpus.objects.create(slug="京", name="Kyoto", is_public=True)
    Recommender.objects.create(corpus=corpus, exploration=0, list_length=7)
    return corpus


@pytest.fixture
def untrained(corpus):
    return {
        name: Document.objects.create(
            corpus=corpus, external_id=name, title=title, category=category, text=text
        )
        for name, (title, category, text) in PAGES.items()
    }


@pytest.fixture
def pages(corpus, untrained, train):
    train(corpus)
    return untrained


@pytest.fixture
def tab(pages):
    """A visitor who has opened 清水寺."""
    return Tab().open(pages["temple"])


@pytest.fixture
def finished(tab):
    """The same visitor, at the story that they have just finished."""
    tab.choose("陶器").press("Add to the story", text="ひみつの日記").jump("茶道")
    return tab.press("Finish")


@pytest.fixture
def bridge(pages):
    return Tab().open("/read/京/bridge/").press("Find", start="清水寺", goal="茶道", length="2")
