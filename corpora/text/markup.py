"""Between plain text and Markdown, quickly enough to run over a whole archive."""

import html
import re

_SPECIAL = re.compile(r"[\\`*\[\]<~|]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+=-]", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)", re.MULTILINE)

_CODE = r"^(?P<fence>```|~~~)[^\n]*\n(?P<block>.*?)(?:^(?P=fence)[`~]*|\Z)|`(?P<span>[^`\n]+)`"
_HIDDEN = r"<!--.*?(?:-->|\Z)|<(?P<tag>script|style)\b.*?(?:</(?P=tag)>|\Z)"
_CODE_OR_HIDDEN = re.compile(rf"\\.|{_CODE}|(?P<hidden>{_HIDDEN})", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"
_SYNTAX = re.compile(
    rf"""(?=[\\`~<!\[*_&\#>|+=-])  # Lets the scan pass over ordinary text at once.
    (?: \\(?P<escaped>[!-/:-@\[-`{{-~]) | {_CODE} | {_HIDDEN}
      | <(?P<address>https?://[^\s<>]+)> | </?[a-z][^<>]{{0,2000}}>
      | ^\[[^\]\n]{{1,200}}\]:[ ]\S[^\n]* | !\[[^\[\]\n]{{0,500}}\]{_TARGET}
      | \[(?P<label>(?:\\.|[^\[\]\\]|\[[^\[\]]{{0,500}}\]){{0,500}}+)\](?:{_TARGET}|\[[^\[\]\n]{{0,100}}\])
      | ^[-=|][-=|:\ ]{{2,}}+$ | ^(?:\#{{1,6}}|[>*+-]+)[ ]
      | (?<![ ])\*+ | \*++(?![ ]) | ~~ | (?<!\w)_+ | (?<!_)_++(?!\w)
      | (?P<entity>&\#?\w{{1,8}};)
    )""",
    re.DOTALL | re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)


def escape(text: str) -> str:
    """Markdown that shows `text` as it is, line for line."""
    text = "\n".join(line.strip(" \t") for line in text.split("\n")).strip("\n")
    text = _LIST_NUMBER.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", text))
    return re.sub(r"(?<=[^\n])\n(?=[^\n])", "  \n", text)


def without_hidden(markdown: str) -> str:
    """Drops HTML comments, scripts and styles, except where they are shown as code."""
    return _CODE_OR_HIDDEN.sub(lambda match: "" if match["hidden"] else match[0], markdown)


def plain(markdown: str) -> str:
    """The words that a reader sees: no marks, link targets, tags or comments."""
    return _SYNTAX.sub(_visible, markdown)


def opening(markdown: str, length: int = 40) -> str:
    """The first words, to stand for a missing title."""
    first = plain(markdown).strip().partition("\n")[0].strip()
    return first if len(first) <= length else first[:length] + "…"


def _visible(match: re.Match[str]) -> str:
    if match["label"]:
        return plain(match["label"])
    if match["entity"]:
        return html.unescape(match["entity"])
    return match["escaped"] or match["block"] or match["span"] or match["address"] or ""
