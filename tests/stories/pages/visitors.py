"""A visitor without JavaScript, who does only what the page in front of them offers."""

from dataclasses import dataclass
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from django.test import Client

from storysite.interactions.models import Reaction

AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"


class Tab:
    def __init__(self, client=None, **headers):
        self.client = client or Client(enforce_csrf_checks=True, headers={"User-Agent": AGENT, **headers})
        self.url = "/"

    def another(self):
        return Tab(self.client).open(self.url)

    def open(self, target, status=200, **options):
        url = target if isinstance(target, str) else target.get_absolute_url()
        return self._show(
            urljoin(self.url, url), self.client.get(urljoin(self.url, url), follow=True, **options), status
        )

    def reload(self, status=200):
        return self.open(self.url, status)

    def press(self, label, within="body", status=200, **typed):
        """Send the form of the first button whose text starts with `label`."""
        button = next(b for b in self.page.select(f"{within} button") if _text(b).startswith(label))
        form = self.page.find(id=button["form"]) if button.has_attr("form") else button.find_parent("form")
        fields = [
            *form.select("input[name], option[selected]"),
            *([button] if button.has_attr("name") else []),
        ]
        data = {each.get("name") or each.parent["name"]: each.get("value", "") for each in fields} | typed
        url = urljoin(self.url, button.get("formaction") or form.get("action", ""))
        send = self.client.post if form.get("method") == "post" else self.client.get
        return self._show(url, send(url, data, follow=True), status)

    def follow(self, label, within="body"):
        return self.open(
            next(a for a in self.page.select(f"{within} a") if _text(a).startswith(label))["href"]
        )

    def choose(self, title):
        return self.press(title, ".offers h3")

    def jump(self, title):
        return self.press("Go there", title=title)

    def texts(self, selector):
        return [_text(found) for found in self.page.select(selector)]

    @property
    def trail(self):
        return self.texts(".trail ol a")

    @property
    def offers(self):
        return self.texts(".offers h3")

    def _show(self, url, response, status):
        assert response.status_code == status
        self.url = urljoin(url, response.redirect_chain[-1][0]) if response.redirect_chain else url
        self.response, self.html = response, response.text
        self.page = BeautifulSoup(self.html, "lxml-xml" if "<?xml" in self.html else "lxml")
        return self


def _text(element):
    return " ".join(element.get_text().split())


def reactions(*kinds):
    return list(Reaction.objects.filter(kind__in=kinds).order_by("pk").values_list("kind", "item"))


@dataclass
class Guide:
    slug: str
    name: str
    likes: str
    description: str = "案内人"
    url: str = "/"

    def interests(self):
        return [(word, 1.0) for word in self.likes.split()]

    def comment(self, title, terms):
        return next((f"{term}が好きです。" for term, _weight in terms if term in self.likes), None)


def guides_for(corpus):
    return [Guide("geologist", "地学者", "火山 温泉 溶岩 湧水"), Guide("cook", "料理人", "菓子 小豆 砂糖")]
