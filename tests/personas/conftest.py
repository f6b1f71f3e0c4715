import json
from io import StringIO
from itertools import count

import pytest
from django.core.management import call_command

from personas.models import Cast


def line(text, topic, opinion_type=None, **fields):
    return {"text": text, "topics": [topic], "opinion_type": opinion_type, **fields}


# Haru and Aki agree on every pastime, and Fuyu takes the other side. Only Haru has not spoken of 囲碁.
PASTIMES = ["野球", "映画", "音楽", "温泉", "登山", "将棋", "落語", "釣り", "相撲", "演劇", "俳句", "手芸"]
LINES = {
    "haru": [
        line("猫は見ているだけで幸せになる。", "猫", "感情+", title="猫の話", url="https://example.org/neko"),
        line("猫が大好きだ。", "猫", "感情+"),
        line("猫は足音を立てないから、上品だ。", "猫", "批評+"),
        line("猫はうるさくて困る。", "猫", "批評-"),
        line("隣の猫は三毛である。", "猫"),
        line("雨は気が滅入る。", "雨", "感情-"),
        line("お酒は体に悪い。", "お酒", "メリット-"),
        line("日本酒は香りがよい。", "日本酒", "批評+"),
        line("蕎麦は喉ごしがよい。", "蕎麦", "批評+"),
        line("天気は西から変わる。", "天気"),
        *(line(f"{name}は楽しいね。", name, "感情+") for name in PASTIMES[::2]),
        *(line(f"{name}は嫌いだね。", name, "感情-") for name in PASTIMES[1::2]),
    ],
    "aki": [
        line("猫は苦手でございます。", "猫", "感情-"),
        line("犬は頼もしゅうございます。", "犬", "批評+"),
        *(line(f"{name}は楽しゅうございます。", name, "感情+") for name in [*PASTIMES[::2], "囲碁"]),
        *(line(f"{name}は嫌いでございます。", name, "感情-") for name in PASTIMES[1::2]),
    ],
    "fuyu": [
        *(line(f"{name}なんて嫌いだぜ。", name, "感情-") for name in [*PASTIMES[::2], "囲碁"]),
        *(line(f"{name}は楽しいぜ。", name, "感情+") for name in PASTIMES[1::2]),
    ],
}


@pytest.fixture
def load(db, tmp_path):
    """Run `import_utterances` on records, and return what it printed."""
    numbers = count()

    def load(persona, records, *arguments, **options):
        path = tmp_path / f"{next(numbers)}.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        output = StringIO()
        call_command(
            "import_utterances", persona, str(path), *arguments, stdout=output, stderr=output, **options
        )
        return output.getvalue()

    return load


@pytest.fixture
def cast(load, train):
    for slug, records in LINES.items():
        load(slug, records, cast="seasons")
    return train(Cast.objects.get())


@pytest.fixture
def talk(api):
    """`say = talk("haru")` begins a conversation, and `say(text)` returns each reply."""

    def begin(slug="haru", **fields):
        def say(text):
            response = api.post(f"/api/v1/personas/{slug}/reply/", {"text": text, **fields})
            assert response.status_code == 200, response.content
            fields["conversation"] = response.json()["conversation"]
            return response.json()

        return say

    return begin
