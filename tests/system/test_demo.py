"""`serve --demo` on a new data folder, started from another folder. CI also runs this on the wheel."""

import os
import re
import signal
import subprocess

import pytest

from tests.services import eventually
from tests.system.processes import Site


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("demo")) as site:
        command = [*site.program, "serve", "--demo", f"--port={site.port}"]
        site.server = site.start(*command, stdout=subprocess.PIPE, text=True)
        site.greeting = ""
        for line in site.server.stdout:
            site.greeting += line
            if "Ctrl-C" in line:
                break
        yield site


def test_it_prints_its_address_and_serves_pages_styles_and_translations(demo):
    assert demo.url("/") in demo.greeting
    english, japanese = (demo.get("/", headers={"Accept-Language": code}).text for code in ("en", "ja"))
    assert "Voyages" in english
    assert ">Talk<" in english
    assert ">話す<" in japanese
    assets = re.findall(r'"(/static/[^"]+)"', english + demo.get("/api/v1/docs/").text)
    assert {demo.get(asset).status_code for asset in assets} == {200}
    assert "DEBUG" not in demo.get("/nowhere/").text


def test_the_bundled_weights_and_the_demos_models_work(demo):
    analysis = demo.post("analyse", text="猫が好きだ。").json()
    assert analysis["sentences"][0]["opinion_type"] == "感情+"
    assert demo.post("personas/chiyono/reply", text="抹茶はどう？").json()["kind"] == "view"
    assert demo.post("corpora/nihon/next", chain=["kiyomizudera.md"]).json()["method"] == "default"


def test_a_document_saved_in_admin_is_recommended_with_nobodys_help(demo):
    editor = demo.log_in(re.search(r"with password (\S+)", demo.greeting)[1])
    corpus = demo.value("SELECT id FROM corpora_corpus WHERE slug = 'nihon'")
    text = "清水寺の本堂の舞台は、懸造りの柱が支える。音羽の滝と観音への参詣で知られる。"
    form = {"corpus": corpus, "external_id": "new", "title": "舞台", "text": text, "published": "on"}
    assert demo.submit(editor, "/admin/corpora/document/add/", **form).status_code == 302
    eventually(lambda: "new" in [page["id"] for page in demo.next_pages("kiyomizudera.md")["results"]])


def test_sigterm_stops_every_process(demo):
    demo.server.send_signal(signal.SIGTERM)
    assert demo.server.wait(30) == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(demo.server.pid, 0)
