"""Features of a sentence, and of a topic within it, for the opinion classifier."""

import re
from collections.abc import Sequence

from .dependency import FUNCTION_POS, SYMBOL_POS, Tree
from .lexicon import CONTENT_POS, Cue
from .network import Features
from .opinion_types import opposite
from .topics import Span

_QUESTION = re.compile(r"(?:[？?][！!]*|(?:か|かい|かね|かな|かしら|っけ)[。．.]?)[\s」』）)]*$")
_POINTING = frozenset(
    ["其れ", "其の", "此れ", "此の", "彼の", "彼れ", "其処", "此処", "そう", "こう", "そんな", "こんな", "あんな", "斯かる", "斯様", "然様", "彼", "彼女", "同じ", "前者", "後者", "以上", "右", "次", "当時", "後", "他", "此方", "其方"]
)
_FIRST_PERSON = frozenset({"私", "私-代名詞", "僕", "僕-代名詞", "俺", "我々", "自分", "儂", "我"})
_PREDICATE_POS = frozenset({"動詞", "形容詞", "形状詞"})


class SentenceFeatures:
    """Describes each bunsetsu once, then assembles the rows of the sentence and of its topics."""

    def __init__(self, text: str, tree: Tree, cues: Sequence[Cue]) -> None:
        self.text, self.tree, self.cues = text, tree, cues
        words, chunks = tree.words, tree.bunsetsu
        self._owner = [
            position for position, chunk in enumerate(chunks) for _ in range(chunk.start, chunk.end)
        ]
        # Per morpheme: its term with any negation, and its evaluation after negation.
        self._terms = [cue.term + "¬" if cue.negated and cue.term else cue.term for cue in cues]
        self._values = [_value(cue) for cue in cues]
        self._is_content = [
            bool(cue.term) and word.pos in CONTENT_POS for word, cue in zip(words, cues, strict=True)
        ]
        self._endings = [self._ending(chunk.content + 1, chunk.end) for chunk in chunks]
        self._is_predicate = [
            any(word.pos in _PREDICATE_POS or word.pos == "助動詞" for word in words[chunk.start : chunk.end])
            for chunk in chunks
        ]
        self._tail = [
            cue.term for word, cue in zip(words, cues, strict=True) if cue.term and word.pos2 != "句点"
        ]
        rhetorical = "is_it_not" in self._tail[-3:] or "wish" in self._tail[-3:]
        self.is_question = bool(_QUESTION.search(text)) and not rhetorical
        self._shared = self._whole_sentence()

    def of_sentence(self) -> Features:
        chunks = self.tree.bunsetsu
        everything = range(len(self.cues))
        row = ["sentence", *self._shared, *self._said(everything), *self._words("s", everything)]
        row += self._words("S", range(chunks[max(len(chunks) - 2, 0)].start, len(self.cues)))
        row += [f"sb{a} {b}" for a, b in zip(self._tail, self._tail[1:], strict=False)]
        return row + self._last_value("s", everything)

    def of_topic(self, span: Span) -> Features:
        start, end = span
        words, chunks = self.tree.words, self.tree.bunsetsu
        own = self._owner[end - 1]
        path = self.tree.path_to_root(own)
        clause = self._clause(path)
        marker = self._ending(end, chunks[own].end)
        first = self._leftmost_descendant(own)
        before = range(chunks[first].start, start)
        comment = range(end, chunks[clause[-1]].end)
        after = range(comment.stop, len(words))
        reach = f"{min(len(clause), 4)}{min(len(path) - len(clause), 2)}"
        predicate = chunks[clause[-1]]
        last = words[end - 1]
        row = [
            "topic", *self._shared, f"m{marker}", f"r{reach}", f"mr{marker}{reach}",
            f"at{min(self._owner[start], 5)}", f"mat{marker}{min(first, 2)}{min(len(before), 2)}",
            f"t{self.cues[end - 1].term}", f"tp{last.pos}{last.pos2}{last.pos3}", f"to{last.origin}",
            f"tl{min(last.end - words[start].start, 5)}", f"tn{min(end - start, 3)}",
            f"nb{min(len(before), 8)}", f"nc{min(len(comment) // 2, 10)}", f"na{min(len(after) // 3, 6)}",
            f"-1{self.cues[start - 1].term if start else ''}",
            f"-1p{words[start - 1].pos + words[start - 1].form[:2] if start else ''}",
            f"+2{' '.join(self._terms[end : end + 2])}", f"+3{' '.join(self._terms[end : end + 3])}",
            f"pe{self._endings[clause[-1]]}", f"pp{words[predicate.content].pos}{words[predicate.content].pos3}",
            f"mp{marker}{words[predicate.content].pos}", f"mw{marker}{self._terms[predicate.content]}",
            *[f"path{self._endings[step]}" for step in path[1:5]],
            *[f"rival{self._endings[at]}" for at in range(own + 1, clause[-1]) if chunks[at].head in clause],
            *[f"prior{self._endings[at]}" for at in range(first) if chunks[at].head >= own],
            *[f"b{term}" for term in self._terms[before.start : start][-6:]],
            *[f"tv{value}" for at in range(start, end) for value in self._values[at]],
            *[f"bv{value}" for at in before for value in self._values[at]],
            *[f"av{value}" for at in after for value in self._values[at]],
            *[f"ov{value}" for at in range(before.start) for value in self._values[at]],
            *self._said(comment), *self._words("c", comment),
            *self._words("p", range(max(predicate.start, end), predicate.end)),
            *self._last_value("c", comment), *self._last_value("a", after),
        ]  # fmt: skip
        nearest = next((at for at in range(end, len(words)) if self.cues[at].evaluation), None)
        if nearest is not None:
            value, where = self._values[nearest][0], self._owner[nearest]
            place = f"{min(path.index(where), 3) if where in path else 'off'}"
            row += [f"nv{value}", f"nv{value}{place}", f"nm{marker}{place}", f"nmv{marker}{value}"]
        quoted = self.text.count("「", 0, last.start) > self.text.count("」", 0, last.start)
        return [*row, "quoted"] if quoted else row

    def _whole_sentence(self) -> list[str]:
        words, tail = self.tree.words, self._tail
        root = words[self.tree.bunsetsu[-1].content]
        terms = {cue.term for cue in self.cues}
        pointing = [at for at, cue in enumerate(self.cues) if cue.term in _POINTING]
        return [
            "bias", f"len{min(len(words) // 4, 12)}", f"q{self.is_question}",
            f"^{tail[0] if tail else ''}", f"^2{' '.join(tail[:2])}", f"^p{words[0].pos}{words[0].pos2}",
            *[f"${size}{' '.join(tail[-size:])}" for size in (1, 2, 3, 4)], f"$s{words[-1].surface}",
            f"$p{root.pos}{root.form}", f"$w{self._terms[self.tree.bunsetsu[-1].content]}",
            f"pointing{min(len(pointing), 2)}", f"pointing at{min(pointing[0] // 2, 4) if pointing else ''}",
            *[f"pointing{self.cues[at].term}" for at in pointing],
            f"me{not _FIRST_PERSON.isdisjoint(terms)}",
            *sorted({f"has{word.pos2}{word.pos3}" for word in words if word.pos not in FUNCTION_POS}),
            *sorted(f"has{term}" for term in terms if term in _SIGNALS or (term.isascii() and term.islower())),
        ]  # fmt: skip

    def _clause(self, path: Sequence[int]) -> Sequence[int]:
        """The start of a topic's path, as far as the predicate that speaks of it."""
        chunks = self.tree.bunsetsu
        for length, step in enumerate(path[1:], 2):
            if self._is_predicate[step]:
                head = chunks[step].head
                # 面白く|ない and 良いと|思う are one predicate.
                if head == step + 1 and self.cues[chunks[head].content].term in _LIGHT:
                    continue
                return path[:length]
        return path

    def _leftmost_descendant(self, position: int) -> int:
        first = position
        while first and self.tree.bunsetsu[first - 1].head <= (position if position < self._owner[-1] else 0):
            first -= 1
        return first

    def _ending(self, start: int, end: int) -> str:
        words = self.tree.words
        return "".join(
            [self.cues[at].term for at in range(start, end) if words[at].pos not in SYMBOL_POS][:4]
        )

    def _said(self, stretch: range) -> list[str]:
        """Evidence that counts alike for a sentence and for a topic, so that each learns from the other."""
        row = [f"w{self._terms[at]}" for at in stretch if self._terms[at]]
        return row + [f"v{value}" for at in stretch for value in self._values[at]]

    def _words(self, role: str, stretch: range) -> list[str]:
        row = [f"{role}:{self._terms[at]}" for at in stretch if self._terms[at]]
        return row + [f"{role}v{value}" for at in stretch for value in self._values[at]]

    def _last_value(self, role: str, stretch: range) -> list[str]:
        """Japanese gives its verdict last."""
        values = next(
            (self._values[at] for at in reversed(stretch) if abs(self.cues[at].leaning) > 1), ["none"]
        )
        return [f"{role}last{value}" for value in values]


_SIGNALS = frozenset(
    {"た", "べし", "たい", "らしい", "ます", "ば", "「", "言う", "思う", "けれど", "も", "って"}
)
_LIGHT = frozenset({"ない", "有る", "思う", "思う+", "言う+", "成る", "為る", "事", "物", "訳", "", "出来る"})


def _value(cue: Cue) -> list[str]:
    leaning = -cue.leaning if cue.negated else cue.leaning
    values = []
    if cue.evaluation:
        values.append(opposite(cue.evaluation) if cue.negated else cue.evaluation)
    if leaning:
        values.append(f"{leaning}¬" if cue.negated else str(leaning))
    return values
