"""Which field a column, a JSON key or a front-matter key stands for."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

# Each field's other names, best first: a table with both 本文 and 内容 takes its text from 本文.
RECORD_FIELDS = {
    "id": "document_id post_id article_id 記事id 文書id 識別子 管理番号 記事番号",
    "title": "post_title headline タイトル 記事タイトル 題名 表題 見出し 件名 記事名 題 "
    "subject name 名前 名称",
    "text": "body content post_content content_text full_text utterance sentence tweet 本文 記事本文 "
    "発話 発言 発言内容 テキスト 内容 文章 文 ツイート",
    "url": "source_url link permalink リンク 出典url 記事url",
    "date": "post_date pub_date date_published 日付 投稿日 投稿日時 公開日 掲載日 発行日 年月日 日時 "
    "published_at created_at created 作成日 作成日時",
    "category": "categories カテゴリ カテゴリー 分類 ジャンル",
    "credit": "クレジット colophon 出典 source author 著者 著者名 作者 筆者 執筆者",
    "published": "is_published is_public publish",
    "status": "post_status visibility public 公開 公開状態 公開状況 公開設定 公開フラグ "
    "公開可否 公開区分 公開非公開 状態 ステータス",
    "draft": "is_draft private hidden protected unlisted 下書き 非公開 会員限定",
    "password": "post_password パスワード",
    "publish_at": "publish_date 公開日時 公開予定 公開予定日 公開予定日時 予約日時 公開予約",
    "topics": "topic 話題 トピック",
    "opinion_type": "意見タイプ 評価タイプ 意見の種類",
}
# Every column of these counts, as "status", "status 4" and so on: any one of them can make a draft.
VISIBILITY = ("published", "status", "draft", "password")
_MOST_REMEMBERED = 100


@lru_cache(1024)
def _key(name: str) -> str:
    """A name without width, case, spacing or a bracketed remark: "Post Title (required)" is posttitle."""
    return re.sub(r"\([^()]*\)$|[\W_]", "", unicodedata.normalize("NFKC", name[:200]).casefold().strip())


@dataclass
class Columns:
    """The names that fields go by, and the editor's own choices, which come first."""

    chosen: Mapping[str, str] = field(default_factory=dict)  # Column to field, or to "" to leave it out.
    fields: Mapping[str, str] = field(default_factory=RECORD_FIELDS.copy)
    required: str = "text"
    seen: dict[str, str] = field(default_factory=dict)  # The columns met, and how each was read.

    def __post_init__(self) -> None:
        self._known = {
            _key(name): (rank, target)
            for target, others in self.fields.items()
            for rank, name in enumerate([target, *others.split()])
        }

    def match(self, names: Iterable[str]) -> dict[str, int]:
        """The position among `names` of each field that is there."""
        candidates = [
            (
                *((-1, self.chosen[name]) if name in self.chosen else self._known.get(_key(name), (0, ""))),
                position,
            )
            for position, name in enumerate(names)
        ]
        positions: dict[str, int] = {}
        for _rank, target, position in sorted(candidates):
            if target in positions and target in VISIBILITY:
                positions[f"{target} {position}"] = position
            elif target:
                positions.setdefault(target, position)
        return positions

    def adopt(self, names: list[str]) -> dict[str, int]:
        """Like `match`, and remembers the outcome for the editor to review."""
        positions = self.match(names)
        targets = {position: target.split()[0] for target, position in positions.items()}
        for position, name in enumerate(names):
            if name and name.isprintable() and len(self.seen) < _MOST_REMEMBERED:
                self.seen[name] = self.seen.get(name) or targets.get(position, "")
        return positions

    def rename(self, record: Mapping[Any, Any]) -> dict[str, Any]:
        values = list(record.values())
        positions = self.adopt([str(name) for name in record])
        return {target: values[position] for target, position in positions.items()}
