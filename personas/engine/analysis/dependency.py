"""Bunsetsu chunking, dependency parsing, and the path 2-grams of the persona paper's section 6.1."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from corpora.text.tokens import Morpheme

from .network import Features, Network

FUNCTION_POS = frozenset({"助詞", "助動詞"})
NOMINAL_POS = frozenset({"名詞", "接頭辞", "接尾辞"})
SYMBOL_POS = frozenset({"補助記号", "記号", "空白"})
MAX_PATH_DISTANCE = 12  # In words. Keeps the 2-grams of an endless sentence linear in its length.

_CHUNK_WINDOW = (-2, -1, 0, 1)

Attachments = Generator[tuple[int, int, Features], bool | None, None]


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
    edge = _window_features("", "", "", "", "")
    seen = [_window_features(word.surface, word.pos, word.pos2, word.pos3, word.form) for word in words]
    padded = [edge, *seen, edge]
    return [
        (
            *a[0],
            *b[1],
            *c[2],
            *d[3],
            b[1][0] + c[2][0],
            b[1][1] + c[2][1],
            b[1][0] + c[2][1],
            b[1][1] + c[2][0],
        )
        for a, b, c, d in zip(padded, padded[1:], padded[2:], padded[3:], strict=False)
    ]


@lru_cache(maxsize=20_000)
def _window_features(surface: str, pos: str, pos2: str, pos3: str, form: str) -> tuple[Features, ...]:
    """A morpheme's features as seen from each place in the window."""
    far = [f"w{surface}", f"p{pos}{pos2}{pos3}"]
    near = [*far, f"f{pos}{form}", f"s{script(surface[:1])}{script(surface[-1:])}{min(len(surface), 4)}"]
    return tuple(
        [tuple([f"{at}{name}" for name in (near if at in (-1, 0) else far)]) for at in _CHUNK_WINDOW]
    )


def script(character: str) -> str:
    if "ぁ" <= character <= "ゖ":
        return "あ"
    if "ァ" <= character <= "ー":
        return "ア"
    if "一" <= character <= "鿿":
        return "漢"
    return "0" if character.isdigit() else "a" if character.isalpha() else "."


class _Description(NamedTuple):
    """A bunsetsu's features in each part that it can play. The first three are its ending, word and class."""

    dependent: Features
    head: Features
    between: str
    taken: str
    waiting: str
    following: Features


def attachments(tree: Tree) -> Attachments:
    """Sassano's (2004) linear-time stack parser.

    It yields (dependent, candidate, features) and is sent whether they attach: by the classifier when
    parsing, and by the treebank when training.
    """
    chunks = tree.bunsetsu
    seen = [_describe(tree.words, chunk) for chunk in chunks]
    last = len(chunks) - 1
    stack: list[int] = []
    for candidate in range(last):
        head = seen[candidate].head
        context = [*head, *seen[candidate + 1].following, f"left {min(last - candidate, 4)}"]
        while stack:
            at = stack[-1]
            own = seen[at].dependent
            distance = f"apart {min(candidate - at, 6)}"
            features = [
                *own, *context, distance, own[0] + distance,
                own[0] + head[0], own[0] + head[1], own[0] + head[2],
                seen[stack[-2]].waiting if len(stack) > 1 else "bottom",
                *[other.between for other in seen[max(at + 1, candidate - 3) : candidate]],
            ]  # fmt: skip
            if not (yield at, candidate, features):
                break
            chunks[stack.pop()].head = candidate
            context.append(seen[at].taken)
        stack.append(candidate)
    for at in stack:
        chunks[at].head = last


def _describe(words: Sequence[Morpheme], chunk: Bunsetsu) -> _Description:
    content = words[chunk.content]
    tail = tuple([(word.surface, word.pos, word.pos2) for word in words[chunk.content + 1 : chunk.end]])
    shape = _shape(
        words[chunk.start].pos2, f"{content.pos}{content.pos2}", content.pos3, content.form[:2], tail
    )
    dependent = [shape.dependent[0], f"<w{content.lemma}", *shape.dependent[1:]]
    return _Description(dependent, [shape.head[0], f">w{content.lemma}", *shape.head[1:]], *shape[2:])


@lru_cache(maxsize=20_000)
def _shape(
    opening: str, pos: str, pos3: str, form: str, tail: tuple[tuple[str, str, str], ...]
) -> _Description:
    """All but the content word itself, so that most bunsetsu share a description."""
    particles = [surface + pos2[:1] for surface, tail_pos, pos2 in tail if tail_pos in FUNCTION_POS]
    marks = [pos2 for _, tail_pos, pos2 in tail if tail_pos in SYMBOL_POS]
    ending = (particles[-1] if particles else pos + form) + ("、" if "読点" in marks else "")
    copula = any(tail_pos == "助動詞" for _, tail_pos, _ in tail)
    names = [f"e{ending}", f"p{pos}{form}{copula}", f"q{pos[:2]}{pos3}", f"b{opening}", *particles, *marks]
    return _Description(
        [f"<{name}" for name in names],
        [f">{name}" for name in names],
        f"between {ending}",
        f"taken {ending}",
        f"waiting {ending}",
        [f"next {name}" for name in names[:2]],
    )
