"""What is timed: every page and API call, each time on other documents."""

import json
import random
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.utils.text import slugify

from benchmarks.serving.client import Answer, Client

Visit = Callable[[], Answer]

TOPICS = ["猫", "抹茶", "京都", "温泉", "鉄道", "コーヒー", "雪", "通販", "宇宙"]


class Page(NamedTuple):
    key: int
    id: str
    title: str
    category: str


class Visits:
    def __init__(self, client: Client, slug: str, pages: Sequence[Page], seed: int = 0) -> None:
        self.client, self.pages, self.random = client, pages, random.Random(seed)
        self.home, self.api = f"/read/{slug}/", f"/api/v1/corpora/{slug}/"
        client.get(self.address())  # Gets the visitor's cookie.

    def page(self) -> Page:
        return self.random.choice(self.pages)

    def address(self) -> str:
        page = self.page()
        return f"{self.home}{page.key}/{slugify(page.title, allow_unicode=True)[:60] or '-'}/"

    def story(self, steps: int = 4) -> str:
        place = self.address()
        for _ in range(steps):
            place = self.client.post(f"{place}choose/", page=self.page().key).location
        return place

    def question(self) -> str:
        return f"{self.random.choice(TOPICS)}についてどう思う？"

    def bare(self) -> Answer:
        return self.client.call("/bare/")

    def next_pages(self) -> Answer:
        return self.client.call(f"{self.api}next/", chain=[self.page().id for _ in range(3)])

    def react(self) -> Answer:
        listed = json.loads(self.next_pages().body)
        click = {"impression": listed["impression"], "item": listed["results"][0]["id"], "kind": "click"}
        return self.client.call("/api/v1/reactions/", **click)

    def bridge_api(self) -> Answer:
        start, goal = self.random.sample(self.pages, 2)
        return self.client.call(f"{self.api}bridge/", chain=[start.id, *[None] * 6, goal.id])

    def bridge_page(self) -> Answer:
        start, goal = self.random.sample(self.pages, 2)
        return self.client.get(f"{self.home}bridge/chain/", chain=f"{start.key}.0.0.0.0.0.0.{goal.key}")

    def of_visitors(self) -> dict[str, Visit]:
        get, post, call, home = self.client.get, self.client.post, self.client.call, self.home
        return {
            "API: next pages": self.next_pages,
            "API: six bridges": self.bridge_api,
            "API: reaction": self.react,
            "API: search": lambda: get(f"{self.api}documents/", q=self.page().title[:3]),
            "API: reply": lambda: call("/api/v1/personas/chiyono/reply/", text=self.question()),
            "API: analyse": lambda: call("/api/v1/analyse/", text=self.question()),
            "front page": lambda: get("/"),
            "corpus home": lambda: get(home),
            "browse a theme": lambda: get(f"{home}pages/", theme=self.page().category),
            "search": lambda: get(f"{home}search/", q=self.page().title[:3]),
            "title suggestions": lambda: get(f"{home}titles/", q=self.page().title[:2]),
            "reading page": lambda: get(self.address()),
            "reading page, fifth step": lambda: get(self.story()),
            "choose a page": lambda: post(f"{self.story(1)}choose/", page=self.page().key),
            "map and strip": lambda: get(f"{self.story()}pictures/"),
            "map background": lambda: get(f"{home}dots.svg"),
            "bridge page": self.bridge_page,
            "finished story": lambda: get(post(f"{self.story()}finish/").location),
            "my stories": lambda: get("/stories/"),
            "personas": lambda: get("/personas/"),
            "talk to a persona": lambda: post("/personas/chiyono/", text=self.question()),
            "ask the cast": lambda: post("/casts/chanoma/", text=self.question()),
            "stance grid": lambda: get("/casts/chanoma/stances/"),
            "privacy": lambda: get("/privacy/"),
        }

    def of_editors(self) -> dict[str, Visit]:
        """Every list that admin's index links to, and the pages that grow with a corpus."""
        get, documents = self.client.get, "/admin/corpora/document/"
        linked = re.findall(r'href="(/admin/\w+/\w+/(?:\d+/\w+/)?)"', get("/admin/").body.decode())
        # Of pages that differ only in a number, the last is the newest corpus's.
        paths = {re.sub(r"\d+", "N", path): path for path in ["/admin/", *sorted(linked)]}
        lists = {name: lambda path=path: get(path) for name, path in paths.items()}
        return lists | {
            "admin: search documents": lambda: get(documents, q=self.page().title[:3]),
            "admin: edit a document": lambda: get(f"{documents}{self.page().key}/change/"),
        }
