"""Bunsetsu chunking, dependency parsing, and the path 2-grams of the persona paper's section 6.1."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

from corpora.text.tokens import Morpheme

from .network import Features, Network

FUNCTION_POS = frozenset({"助詞", "助動詞"})
SYMBOL_POS = frozenset({"補助記号", "記号", "空白"})
MAX_PATH_DISTANCE = 12  # In words. Keeps the 2-grams of an endless sentence linear in its length.

_CHUNK_WINDOW = range(-3, 3)
_EDGE = ("",) * 5


@dataclass(slots=True)
class Bunsetsu:
    start: int  # Its morphemes are words[start:end].
    end: int
    content: int  # The last of them that is not a function word or a symbol.
    head: int = -1  # The bunsetsu that it depends on, always a later one; -1 for the root.


@dataclass(frozen=True)
class Tree:
    words: Sequence[Morpheme]
    bunsetsu: Sequence[Bunsetsu]

    def path_to_root(self, position: int) -> list[int]:
        path = []
        while position >= 0:
            path.append(position)
            position = self.bunsetsu[position].head
        return path

    def path_bigrams(self) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        """Base forms that are adjacent, and that are not, on some path from a leaf to the sentence's end."""
        bases = [
            [word.base for word in self.words[chunk.start : chunk.end] if word.pos not in SYMBOL_POS]
            for chunk in self.bunsetsu
        ]
        contiguous: list[tuple[str, str]] = []
        apart: list[tuple[str, str]] = []
        for position, own in enumerate(bases):
            path = list(chain.from_iterable(bases[step] for step in self.path_to_root(position)))
            for at, first in enumerate(own):
                contiguous += [(first, second) for second in path[at + 1 : at + 2]]
                apart += [(first, second) for second in path[at + 2 : at + 1 + MAX_PATH_DISTANCE]]
        return contiguous, apart


@dataclass(frozen=True)
class Parser:
    chunker: Network  # Does a bunsetsu start at this morpheme?
    attacher: Network  # Does this bunsetsu depend on that one?

    def parse(self, sentences: Sequence[Sequence[Morpheme]]) -> list[Tree]:
        rows = [row for words in sentences for row in boundary_features(words)]
        starts_here = iter(self.chunker.logits(rows).argmax(axis=1).tolist())
        trees = [
            chunked(words, [at for at in range(1, len(words)) if next(starts_here)]) for words in sentences
        ]
        self.attach(trees)
        return trees

    def attach(self, trees: Sequence[Tree]) -> None:
        """Sets every head. The sentences advance in step, so that each round is one matrix product."""
        answers: list[tuple[Attachments, bool | None]] = [(attachments(tree), None) for tree in trees]
        while answers:
            waiting, rows = [], []
            for parse, answer in answers:
                try:
                    rows.append(parse.send(answer)[2])
                    waiting.append(parse)
                except StopIteration:
                    continue
            answers = list(zip(waiting, self.attacher.logits(rows).argmax(axis=1).tolist(), strict=True))


def chunked(words: Sequence[Morpheme], inner_starts: Sequence[int]) -> Tree:
    """A tree with no arcs yet."""
    bounds = pairwise([0, *inner_starts, len(words)]) if words else ()
    return Tree(words, [Bunsetsu(start, end, _content(words, start, end)) for start, end in bounds])


def _content(words: Sequence[Morpheme], start: int, end: int) -> int:
    for at in range(end - 1, start, -1):
        if words[at].pos not in FUNCTION_POS and words[at].pos not in SYMBOL_POS:
            return at
    return start


def boundary_features(words: Sequence[Morpheme]) -> list[Features]:
    """One row for each morpheme but the first."""
    edge = _window_features(*_EDGE)
    seen = [_window_features(word.surface, word.pos, word.pos2, word.pos3, word.form) for word in words]
    padded = [edge, edge, *seen, edge, edge]
    return [
        (*a[0], *b[1], *c[2], *d[3], *e[4], *f[5], c[2][0] + d[3][0], c[2][1] + d[3][0], c[2][0] + d[3][1])
        for a, b, c, d, e, f in zip(*(padded[shift:] for shift in range(len(_CHUNK_WINDOW))), strict=False)
    ]


@lru_cache(maxsize=20_000)
def _window_features(surface: str, pos: str, pos2: str, pos3: str, form: str) -> list[Features]:
    """A morpheme's features as seen from each place in the window."""
    far = [f"w{surface}", f"p{pos}{pos2}{pos3}"]
    near = [
        *far,
        f"P{pos}",
        f"f{form}",
        f"s{script(surface[:1])}{script(surface[-1:])}{min(len(surface), 4)}",
    ]
    return [[f"{shift}{name}" for name in (near if shift in (-1, 0) else far)] for shift in _CHUNK_WINDOW]


def script(character: str) -> str:
    if "ぁ" <= character <= "ゖ":
        return "あ"
    if "ァ" <= character <= "ー":
        return "ア"
    if "一" <= character <= "鿿":
        return "漢"
    return "0" if character.isdigit() else "a" if character.isalpha() else "."


Attachments = Generator[tuple[int, int, Features], bool | None, None]


def attachments(tree: Tree) -> Attachments:
    """Sassano's (2004) linear-time stack parser. It yields (dependent, candidate, features) and is sent
    whether they attach: by the classifier when parsing, and by the treebank when training."""
    chunks = tree.bunsetsu
    last = len(chunks) - 1
    endings, as_dependent, as_head = [], [], []
    for chunk in chunks:
        ending, dependent, head = _describe(tuple([word[1:] for word in tree.words[chunk.start : chunk.end]]),
                                            chunk.content - chunk.start)  # fmt: skip
        endings.append(ending)
        as_dependent.append(dependent)
        as_head.append(head)
    stack: list[int] = []
    for candidate in range(last + 1):
        taken: list[str] = []
        while stack:
            at = stack[-1]
            own, other = as_dependent[at], as_head[candidate]
            distance = f"d{min(candidate - at, 6)}"
            if candidate < last:
                features = [
                    *own, *other, *taken[-4:], distance, own[0] + distance, own[0] + other[0],
                    own[0] + other[1], own[0] + other[2], own[2] + other[2], f"same{own[1][1:] == other[1][1:]}",
                    f"left{min(last - candidate, 5)}", f"first{at == 0}", f"next{endings[candidate + 1]}",
                    f"next{as_head[candidate + 1][1]}", f"next{as_head[candidate + 1][2]}",
                    f"under{endings[stack[-2]] if len(stack) > 1 else ''}", f"last{as_head[last][2]}",
                    *[f"between{ending}" for ending in endings[at + 1 : candidate][-4:]],
                ]  # fmt: skip
                if not (yield at, candidate, features):
                    break
            chunks[stack.pop()].head = candidate
            taken.append(f"taken{endings[at]}")
        stack.append(candidate)


@lru_cache(maxsize=20_000)
def _describe(fields: tuple[tuple[str, ...], ...], content_at: int) -> tuple[str, Features, Features]:
    """A bunsetsu's ending, and its features as a dependent and as a head."""
    words = [Morpheme._make((0, *word)) for word in fields]
    content = words[content_at]
    final = next((word for word in reversed(words) if word.pos not in SYMBOL_POS), content)
    comma = "、" if words[-1].pos2 == "読点" else ""
    ending = (
        final.surface + final.pos2[:1] if final.pos in FUNCTION_POS else final.pos + final.form[:2]
    ) + comma
    names = [
        f"e{ending}", f"w{content.lemma}", f"p{content.pos}{content.pos2}{content.form[:2]}", f"P{content.pos}",
        f"q{content.pos3}", f"f{final.pos}{final.pos2}{final.form[:2]}", f"c{comma}", f"b{words[0].pos}{words[0].pos2}",
        f"B{words[0].lemma}", *[f"t{word.lemma}" for word in words[content_at + 1 :]],
        *[f"y{word.pos2}" for word in words if word.pos in SYMBOL_POS],
    ]  # fmt: skip
    return ending, [f"<{name}" for name in names], [f">{name}" for name in names]
