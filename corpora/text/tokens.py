"""Japanese morphemes from MeCab and UniDic. Nothing else imports fugashi."""

import re
import shlex
import threading
from collections.abc import Iterator
from typing import NamedTuple

import fugashi
import unidic_lite

# MeCab crashes on megabytes and is quadratic in a run of one character, so it gets short pieces,
# cut after a sentence where there is one.
_PIECE = re.compile(r".{1,600}\Z|.{0,600}[。\n]|.{1,200}", re.DOTALL)
# NUL ends MeCab's input, and a lone surrogate cannot be encoded.
_UNREADABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")

_FULL_FORMAT = r"%m\t%f[0]\t%f[1]\t%f[2]\t%f[4]\t%f[5]\t%f[10]\t%f[7]\t%f[6]\t%f[12]\n"
_FULL_UNKNOWN_FORMAT = r"%m\t%f[0]\t%f[1]\t%f[2]\t\t\t%m\t%m\t\t\n"

_END = "$"  # Keeps fugashi from stripping the last morpheme's empty fields.

_thread = threading.local()


class Morpheme(NamedTuple):
    start: int
    surface: str
    pos: str  # 名詞
    pos2: str  # 普通名詞
    pos3: str  # サ変可能
    conjugation: str  # 五段-カ行
    form: str  # 連用形-一般
    base: str  # The dictionary form as written: ねこ.
    lemma: str  # Shared by spellings: 猫. Names are katakana, and loan words end in "-origin".
    reading: str  # Of the lemma: ネコ. Empty for unknown words.
    origin: str  # 和, 漢, 外, 混, 固 or 記号.

    @property
    def end(self) -> int:
        return self.start + len(self.surface)


def morphemes(text: str) -> list[Morpheme]:
    """Every morpheme of `text`, with its offset. White space is skipped."""
    found = []
    offset = 0
    for output in tag(text, _FULL_FORMAT, _FULL_UNKNOWN_FORMAT):
        for line in output.split("\n"):
            fields = line.split("\t")
            if fields[0].strip():
                start = text.index(fields[0], offset)
                offset = start + len(fields[0])
                found.append(Morpheme._make((start, *fields)))
    return found


def tag(text: str, node_format: str, unknown_format: str) -> Iterator[str]:
    """MeCab's output for each piece of `text`. Formatting in C is several times quicker than `.feature`."""
    taggers = _thread.__dict__
    key = node_format + unknown_format
    if key not in taggers:
        folder = unidic_lite.DICDIR
        options = ["-r", f"{folder}/mecabrc", "-d", folder, "-O", "", "-E", _END]
        taggers[key] = fugashi.GenericTagger(shlex.join([*options, "-F", node_format, "-U", unknown_format]))
    for piece in _PIECE.findall(_UNREADABLE.sub(" ", text)):
        yield taggers[key].parse(piece).removesuffix(_END)
