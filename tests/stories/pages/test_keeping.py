from django.test import Client

from stories.models import Chapter, KeptStory, Story
from stories.walking import MAX_LENGTH
from tests.stories.pages.visitors import Tab

TRAIL = ["清水寺", "陶器", "ひみつの日記", "茶道"]


def listed(corpus):
    return Tab().open(corpus).texts(".grid h3")


def test_a_finished_story_reads_as_one_page_under_the_name_of_its_ends(finished):
    assert finished.texts("h1") == ["清水寺 → 茶道"]
    assert finished.texts(".chapter :is(h2, .own-text)") == TRAIL


def test_it_is_private_until_shared_and_the_link_dies_when_sharing_stops(finished):
    link = finished.url
    for part in ("", "download/"):
        Tab().open(link + part, status=404)
    finished.press("Share by link", title="<b>旅</b>")
    assert finished.page.find(id="link")["value"] == f"http://testserver{link}"
    assert Tab().open(link).texts("h1") == ["<b>旅</b>"]
    finished.press("Stop sharing").press("Share by link")
    Tab().open(link, status=404)
    Tab().open(finished.url)


def test_only_its_visitor_names_or_unshares_it(finished):
    finished.press("Share by link", title="旅")
    assert not Tab().open(finished.url).page.select("#id_title")
    for action in ("name", "unshare"):
        assert Client().post(f"{finished.url}{action}/", {"title": "x"}).status_code == 404
    assert KeptStory.objects.shared().get().title == "旅"


def test_it_is_listed_only_while_shared_and_approved_under_that_name(finished, corpus):
    finished.press("Share by link", title="旅")
    assert listed(corpus) == []
    assert finished.url not in Tab().open("/sitemap-stories.xml").html
    KeptStory.objects.update(is_approved=True)
    finished.press("Save the name")
    assert listed(corpus) == Tab().open("/").texts(".grid h3") == ["旅"]
    assert finished.url in Tab().open("/sitemap-stories.xml").html
    finished.press("Save the name", title="広告")
    assert listed(corpus) == []


def test_someone_else_continues_in_a_copy(finished):
    other = Tab().open(finished.press("Share by link").url).press("Continue")
    assert other.choose("菓子").trail == [*TRAIL, "菓子"]
    assert finished.reload().texts(".route a") == TRAIL
    assert finished.press("Go on reading").texts(".next a.chip") == []
    assert Story.objects.count() == 2


def test_the_most_continued_story_comes_first(corpus, pages):
    for title in ("古い", "新しい"):
        story = KeptStory.objects.create(corpus=corpus, title=title, is_shared=True, is_approved=True)
        Chapter.objects.create(story=story, document=pages["tea"])
    assert listed(corpus) == ["新しい", "古い"]
    assert Tab().open(corpus).follow("古い").press("Continue").trail == ["茶道"]
    assert listed(corpus) == ["古い", "新しい"]


def test_the_download_is_markdown_in_which_a_visitors_words_stay_words(tab, pages):
    pages["temple"].credit, pages["temple"].url = "Ann", "https://example.org/a"
    pages["temple"].save()
    tab.press("Add to the story", text="# <script>\n[x](y)").press("Finish").press(
        "Save the name", title="京 *旅*"
    )
    response = tab.follow("Download").response
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''%E4%BA%AC-%E6%97%85.md"
    assert response.text == (
        f"# 京 \\*旅\\*\n\n---\n\n## 清水寺\n\n{pages['temple'].text}\n\nAnn\n\n"
        "Source: <https://example.org/a>\n\n---\n\n> \\# \\<script>  \n> \\[x\\](y)\n"
    )


def test_a_visitor_finds_their_own_stories_again(finished, pages):
    finished.open(pages["volcano"]).choose("温泉").follow("Your stories")
    assert finished.texts(".grid h3") == ["清水寺 → 茶道", "温泉"]
    assert finished.follow("温泉", ".grid").trail == ["火山", "温泉"]
    assert "none yet" in Tab().open("/stories/").html


def test_erasing_ones_data_takes_shared_stories_with_it(finished):
    link = finished.press("Share by link").url
    finished.follow("What this site records").press("Erase")
    Tab().open(link, status=404)
    assert not Chapter.objects.exists()


def test_an_editor_previews_an_unshared_story_of_the_editors_but_not_a_visitors(
    finished, corpus, admin_client
):
    story = KeptStory.objects.create(corpus=corpus, title="下書き")
    assert Tab(admin_client).open(story).texts("h1") == ["下書き"]
    Tab(admin_client).open(finished.url, status=404)
    Tab().open(story, status=404)


def test_a_story_of_the_greatest_length_can_be_read_copied_and_erased(corpus, pages):
    story = KeptStory.objects.create(corpus=corpus, title="長い", is_shared=True)
    Chapter.objects.bulk_create(Chapter(story=story, document=pages["tea"]) for _ in range(MAX_LENGTH))
    tab = Tab().open(story).press("Continue")
    assert len(tab.trail) == MAX_LENGTH
    assert len(tab.another().follow("See your story").texts(".stop circle")) == MAX_LENGTH
    assert "as long as" in tab.another().press("Go there", title="火山", status=400).html
    tab.follow("What this site records").press("Erase")
    assert not Story.objects.exists()


def test_every_story_of_a_visitor_is_on_some_page_of_their_list(corpus, pages, monkeypatch):
    monkeypatch.setattr("stories.views.keeping.PAGE_SIZE", 2)
    tab = Tab()
    for start in list(pages.values())[:4]:
        tab.open(start).choose(tab.offers[0])
    tab.press("Finish")
    assert len(tab.open("/stories/").texts(".card")) == 3  # The finished one, and two that are under way.
    assert len(tab.follow("Next").texts(".card")) == 1
