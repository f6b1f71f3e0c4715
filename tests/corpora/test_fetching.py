import gzip
import socket
import threading
from functools import partial

import pytest
import trustme

from corpora import crawling, fetching
from corpora.readers.columns import Columns
from corpora.readers.files import documents
from corpora.readers.refusals import Refusal
from tests.corpora.local_site import article, serving, sitemap


@pytest.fixture
def site(settings):
    with serving() as server:
        settings.STORYSITE_ALLOWED_FETCH_HOSTS = [server.host]
        yield server


def crawl(url):
    found = list(documents(crawling.read_site(url, Columns())))
    return [r for r in found if not isinstance(r, Refusal)], [str(r) for r in found if isinstance(r, Refusal)]


def test_a_page_is_a_document_named_by_its_final_address(site):
    site.pages |= {"/old": (301, {"Location": "/kiln"}), "/kiln": article("登り窯").encode("cp932")}
    [record], refusals = crawl(f"{site.url}/old")
    assert (record.id, record.url, record.title, refusals) == (*[f"{site.url}/kiln"] * 2, "登り窯", [])


def test_a_sitemap_index_leads_to_every_page_once(site):
    site.pages |= {
        "/index": sitemap(f"{site.url}/map.xml.gz", f"{site.url}/index", tag="sitemap"),
        "/map.xml.gz": gzip.compress(sitemap(*(f"{site.url}/{path}" for path in "abac")).encode()),
        "/a": article("A"),
        "/b": article("B"),
    }
    records, refusals = crawl(f"{site.url}/index")
    assert [record.title for record in records] == ["A", "B"]
    assert refusals == [f"{site.url}/c: The server answered with status 404."]
    assert len(site.requested) == len(set(site.requested))


def test_a_feed_of_summaries_is_completed_from_its_pages(site):
    item = f"<item><title>釉薬</title><link>{site.url}/a</link><description>続きを読む</description></item>"
    site.pages |= {
        "/feed": f'<rss version="2.0"><channel>{item}</channel></rss>',
        "/a": article("陶芸ブログ"),
    }
    [record], _ = crawl(f"{site.url}/feed")
    assert record.title == "釉薬"
    assert "陶工は夜通し" in record.text


def test_robots_txt_is_obeyed_also_after_a_redirect(site):
    site.pages |= {
        "/robots.txt": "User-agent: *\nDisallow: /members",
        "/door": (302, {"Location": "/members/a"}),
        "/members/a": article("A"),
    }
    for path in ("/members/a", "/door"):
        assert "robots.txt forbids" in crawl(site.url + path)[1][0]
    assert "/members/a" not in site.requested


def test_a_failing_robots_txt_forbids_everything(site):
    site.pages |= {"/robots.txt": (503, {}), "/a": article("A")}
    assert "robots.txt answered with status 503" in crawl(f"{site.url}/a")[1][0]
    assert site.requested == ["/robots.txt"]


def test_a_private_address_is_refused_unless_allowed(site, settings):
    settings.STORYSITE_ALLOWED_FETCH_HOSTS = []
    assert "is a private address" in crawl(f"{site.url}/a")[1][0]
    assert site.requested == []


@pytest.mark.parametrize("path", ["/a", "/robots.txt"])
def test_a_redirect_to_a_private_address_is_refused(site, path):
    with serving() as other:
        site.pages[path] = (302, {"Location": f"{other.url}/a"})
        assert "is a private address" in crawl(f"{site.url}/a")[1][0]
        assert other.requested == []


def test_a_sitemap_names_neither_private_addresses_nor_files(site, tmp_path):
    (file := tmp_path / "note.html").write_text(article("Note"))
    with serving() as other:
        site.pages["/map"] = sitemap(f"{other.url}/a", file.as_uri(), f"http://user:word@{site.host}/a")
        records, refusals = crawl(f"{site.url}/map")
        assert (records, len(refusals), other.requested) == ([], 3, [])
    assert site.requested == ["/robots.txt", "/map"]


def test_a_redirect_loop_ends(site):
    site.pages["/a"] = (302, {"Location": "/a"})
    assert "redirects more than" in crawl(f"{site.url}/a")[1][0]


def test_the_size_limit_counts_unpacked_bytes(site, monkeypatch):
    monkeypatch.setattr(fetching, "RESPONSE_BYTES", 2**20)
    answer = b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + gzip.compress(b"a" * 2**22)
    site.pages["/a"] = lambda stream: stream.write(answer)
    assert "larger than 1 MB" in crawl(f"{site.url}/a")[1][0]


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_given_up_on(site, monkeypatch, opening):
    given_up = threading.Event()

    def drip(stream):
        stream.write(opening)
        while not given_up.wait(0.01):  # Never silent for long enough to time a socket out.
            stream.write(b"a")

    monkeypatch.setattr(fetching, "RESPONSE_SECONDS", 0.3)
    site.pages["/robots.txt"] = drip  # The first request, so no other has to beat that time.
    try:
        assert "took more than 0.3 seconds" in crawl(f"{site.url}/a")[1][0]
    finally:
        given_up.set()


@pytest.fixture(params=["allowed by the operator", "pinned to a checked address"])
def https(request, settings, monkeypatch, tmp_path):
    """Crawls a site with a certificate for `name`, by each of the two ways that a host is reached."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(bundle := tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(bundle))
    resolve = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda _host, *rest, **more: resolve("127.0.0.1", *rest, **more)
    )
    if request.param.startswith("allowed"):
        settings.STORYSITE_ALLOWED_FETCH_HOSTS = ["kiln.example"]
    else:  # The test's server stands for a public one.
        monkeypatch.setattr(
            fetching, "IPFilterAdapter", partial(fetching.IPFilterAdapter, allow_loopback=True)
        )

    def fetch(name="kiln.example", issuer=authority):
        with serving(issuer.issue_cert(name)) as server:
            server.pages |= {"/old": (301, {"Location": "/kiln"}), "/kiln": article("登り窯")}
            return *crawl(f"https://kiln.example:{server.server_port}/old"), server.requested

    return fetch


def test_a_page_is_fetched_over_https(https):
    [record], refusals, requested = https()
    assert (record.title, refusals, requested) == ("登り窯", [], ["/robots.txt", "/old", "/kiln"])
    assert record.url.startswith("https://kiln.example:")


@pytest.mark.parametrize("fault", [{"name": "other.example"}, {"issuer": trustme.CA()}])
def test_a_certificate_for_another_name_or_from_an_unknown_issuer_is_refused(https, fault):
    records, [refusal], requested = https(**fault)
    assert (records, requested) == ([], [])
    assert "certificate cannot be trusted" in refusal


def test_a_crawl_stops_at_its_limit_and_says_so(site, monkeypatch):
    monkeypatch.setattr(crawling, "MOST_PAGES", 3)
    site.pages |= {f"/{n}": article(n) for n in range(5)}
    site.pages["/map"] = sitemap(*(f"{site.url}/{n}" for n in range(5)))
    records, [refusal] = crawl(f"{site.url}/map")
    assert len(records) == 2
    assert "Stopped at 3 pages" in refusal
