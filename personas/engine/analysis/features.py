"""Features of a sentence, and of a topic within it, for the opinion classifier."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .dependency import FUNCTION_POS, Tree
from .lexicon import Cue
from .network import Features
from .phrases import Phrase, Verdict, ending, phrases
from .topics import Span

VERDICT = "!"  # Starts the name of each feature that is about evaluative words as a class.

_QUESTION = re.compile(r"(?:[？?][！!]*|(?:か|かい|かね|かな|かしら|っけ)[。．.]?)[\s」』）)]*$")
_NOT_ASKING = frozenset({"is_it_not", "wish", "please"})
# Words that lean on an earlier sentence.
_POINTING = frozenset({
    "其れ", "其の", "此れ", "此の", "彼の", "彼れ", "其処", "此処", "そう", "こう", "そんな", "こんな",
    "あんな", "斯かる", "斯様", "然様", "彼", "彼女", "同じ", "前者", "後者", "以上", "右", "次", "当時",
    "後", "他", "此方",
})  # fmt: skip
_SIGNALS = frozenset(
    {"た", "べし", "たい", "らしい", "ます", "ば", "「", "言う", "思う", "けれど", "も", "って", "がる"}
)
# 面白く|ない and 良いと|思う are one predicate.
_LIGHT = frozenset(
    {"ない", "有る", "思う", "思う+", "言う+", "成る", "為る", "事", "物", "訳", "", "出来る", "気"}
)
_SUBJECT_MARKERS = frozenset({"は", "も", "が", "には", "って", "なんて", "など", "こそ"})
# From the likeliest to judge the topic to the least.
_RELATIONS = ("predicate", "own", "comment", "later", "modifier", "inside", "earlier", "rival's")


class SentenceFeatures:
    """Describes the sentence once, then assembles its own row and its topics' rows."""

    def __init__(self, text: str, tree: Tree, cues: Sequence[Cue]) -> None:
        self.text, self.tree = text, tree
        self._cues = cues
        self._terms = [cue.stated for cue in cues]
        self._phrases = phrases(tree, cues)
        self._owner = [at for at, phrase in enumerate(self._phrases) for _ in range(phrase.start, phrase.end)]
        self._verdicts = [(phrase, verdict) for phrase in self._phrases for verdict in phrase.verdicts]
        self._spoken = [
            cue.term for word, cue in zip(tree.words, cues, strict=True) if cue.term and word.pos2 != "句点"
        ]
        self.is_question = bool(_QUESTION.search(text)) and _NOT_ASKING.isdisjoint(self._spoken[-3:])
        self._frame = self._find_frame()
        self._style = self._find_style()
        self._topics: dict[Span, Features] = {}
        self._shared = [*self._opening(), *self._closing(), *self._contents()]

    def of_sentence(self) -> Features:
        close = self._phrases[max(len(self._phrases) - 2, 0)].start
        row = ["sentence", *self._shared, *self._words("w", 0, None), *self._words("s", 0, None)]
        row += self._words("p", close, None)
        row += [f"pair {first} {second}" for first, second in pairwise(self._spoken)]
        for phrase, verdict in self._verdicts:
            row += [f"!any {verdict.name}", f"!{phrase.role} {verdict.sign}", f"!s {verdict.name}"]
        # Japanese gives its verdict last.
        main = max(self._verdicts, key=lambda pair: (pair[1].listed, pair[1].at), default=None)
        if main is None:
            return [*row, "!s no verdict"]
        distance = min(len(self._phrases) - 1 - self._owner[main[1].at], 3)
        return [*row, *self._main_verdict(*main, f"s{distance}")]

    def of_topic(self, span: Span) -> Features:
        """Kept, since most topics are asked for again as targets."""
        if span not in self._topics:
            self._topics[span] = self._describe_topic(span)
        return self._topics[span]

    def _describe_topic(self, span: Span) -> Features:
        _, end = span
        own = self._owner[end - 1]
        path = self.tree.path_to_root(own)
        clause = self._clause(path)
        marker = ending(self.tree.words, self._cues, end, self._phrases[own].end)
        first = self._first_descendant(own)
        predicate = self._phrases[clause[-1]]
        return [
            "topic", *self._shared, *self._topic_itself(span, first),
            *self._route(path, clause, marker, first),
            *self._words("w", end, predicate.end), *self._words("c", end, predicate.end),
            *self._words("p", max(self._phrases[clause[min(1, len(clause) - 1)]].start, end), predicate.end),
            *self._judged(span, path, clause, marker, first),
        ]  # fmt: skip

    def _find_frame(self) -> str:
        """What most decides whether an evaluative word gives the writer's view."""
        if self.is_question:
            return "question"
        if not {"hearsay", "らしい", "がる"}.isdisjoint(self._spoken[-6:]):
            return "hearsay"
        subjects = (phrase.person for phrase in self._phrases if phrase.ending in ("は", "も", "には", "が"))
        return next(filter(None, subjects), "past" if "た" in self._spoken[-3:] else "plain")

    def _find_style(self) -> str:
        """An evaluative word in a short remark is nearly always a view; in formal prose, seldom."""
        closing = self._spoken[-4:]
        is_formal = "だ 有る" in " ".join(closing) or "probably" in closing
        is_chatty = self.tree.words[-1].pos2 != "句点" or not {"よ", "ね", "な"}.isdisjoint(closing[-1:])
        manner = "formal" if is_formal else "chatty" if is_chatty else "plain"
        return f"{manner} {min(len(self._phrases) // 2, 4)}"

    def _opening(self) -> list[str]:
        word = self.tree.words[0]
        pointing = [at for at, cue in enumerate(self._cues) if cue.term in _POINTING]
        return [
            f"^{word.lemma}", f"^2 {' '.join(self._spoken[:2])}", f"^pos {word.pos}{word.pos2}",
            f"^role {self._phrases[0].role}", f"pointing {min(len(pointing), 2)}",
            f"pointing at {min(pointing[0] // 2, 4) if pointing else ''}",
            *[f"pointing {self._cues[at].term}" for at in pointing],
        ]  # fmt: skip

    def _closing(self) -> list[str]:
        words = self.tree.words
        root = words[self.tree.bunsetsu[-1].content]
        return [
            *[f"${size} {' '.join(self._spoken[-size:])}" for size in (1, 2, 3, 4)],
            f"$last {words[-1].surface}", f"$pos {root.pos}{root.form}", f"$word {self._phrases[-1].word}",
        ]  # fmt: skip

    def _contents(self) -> list[str]:
        words = self.tree.words
        present = {word.pos2 + word.pos3 for word in words if word.pos not in FUNCTION_POS}
        present |= {term for term in self._spoken if term in _SIGNALS or (term.isascii() and term.islower())}
        present |= {phrase.person for phrase in self._phrases}
        length = min(len(words) // 4, 12)
        return [
            "bias",
            f"length {length}",
            f"!frame {self._frame}",
            f"!style {self._style}",
            *[f"has {name}" for name in sorted(present)],
        ]

    def _topic_itself(self, span: Span, first: int) -> list[str]:
        start, end = span
        words = self.tree.words
        last, opening = words[end - 1], self._phrases[first].start
        quoted = self.text.count("「", 0, last.start) > self.text.count("」", 0, last.start)
        return [
            f"t {last.lemma}", f"t pos {last.pos}{last.pos2}{last.pos3}", f"t origin {last.origin}",
            f"t length {min(last.end - words[start].start, 5)}", f"t words {min(end - start, 3)}",
            f"t person {self._phrases[self._owner[end - 1]].person}", f"t at {min(self._owner[start], 5)}",
            f"t modified {min(start - opening, 8)}", f"t quoted {quoted}",
            f"-1 {words[start - 1].lemma if start else ''}",
            f"-1 pos {words[start - 1].pos + words[start - 1].form[:2] if start else ''}",
            *[f"+{size} {' '.join(self._terms[end : end + size])}" for size in (2, 3, 4)],
            *self._words("b", max(opening, start - 6), start),
        ]  # fmt: skip

    def _route(self, path: Sequence[int], clause: Sequence[int], marker: str, first: int) -> list[str]:
        """The dependency path from the topic to its predicate and on to the root, and who else is on it."""
        own, every = path[0], self._phrases
        predicate = every[clause[-1]]
        head = self.tree.words[self.tree.bunsetsu[clause[-1]].content]
        reach = f"{min(len(clause), 4)}{min(len(path) - len(clause), 2)}"
        rivals = [phrase for phrase in every[own + 1 : clause[-1]] if phrase.head in clause]
        priors = [phrase for phrase in every[:first] if phrase.head >= own]
        return [
            f"m {marker}", f"reach {reach}", f"m {marker} reach {reach}", f"m {marker} opens {min(first, 2)}",
            f"m {marker} {head.pos}", f"m {marker} {predicate.word}", f"m {marker} {predicate.role}",
            f"gap {min(clause[-1] - own, 8)}", f"rest {min(len(every) - 1 - clause[-1], 6)}",
            f"p ending {predicate.ending}", f"p pos {head.pos}{head.pos3}", f"p role {predicate.role}",
            *[f"path {every[step].ending}" for step in path[1:5]],
            *[f"rival {phrase.ending}" for phrase in rivals],
            *[f"prior {phrase.ending}" for phrase in priors],
            *[f"prior {phrase.person} {phrase.ending}" for phrase in priors if phrase.person],
            *[f"m {marker} prior {phrase.ending}" for phrase in priors if phrase.ending in _SUBJECT_MARKERS],
        ]  # fmt: skip

    def _judged(
        self, span: Span, path: Sequence[int], clause: Sequence[int], marker: str, first: int
    ) -> list[str]:
        """Every evaluative word by its relation to the topic, and more about the likeliest to judge it."""
        related = list(self._related(span, path, clause, first))
        row = []
        for relation, phrase, verdict in related:
            row += [f"!{relation} {verdict.name}", f"!{relation} {phrase.role} {verdict.sign}"]
            if relation in _RELATIONS[:4]:
                row += [f"!any {verdict.name}", f"!{phrase.role} {verdict.sign}"]
        if not related:
            return [*row, "!t no verdict"]
        relation, phrase, verdict = min(
            related,
            key=lambda found: (_RELATIONS.index(found[0]) + 2.5 * (not found[2].listed), -found[2].at),
        )
        link = f"!{relation} {verdict.listed}"
        row += [
            f"!link {link}",
            f"!link {link} {marker}",
            f"!link {link} {phrase.role}",
            f"!link {link} {self._style}",
        ]
        row.append(f"!topic {self._phrases[path[0]].person} {marker} {verdict.name.rstrip('+-')}")
        if relation in _RELATIONS[:5]:
            row += [
                *self._main_verdict(phrase, verdict, relation),
                f"!main {marker} {verdict.name.rstrip('+-')}",
            ]
        return row

    def _related(
        self, span: Span, path: Sequence[int], clause: Sequence[int], first: int
    ) -> Iterator[tuple[str, Phrase, Verdict]]:
        own, every = path[0], self._phrases
        # A new は after the topic's clause takes over: 猫は好きだが、犬は嫌いだ.
        takeover = next(
            (at for at in range(clause[-1] + 1, len(every)) if every[at].ending == "は"), len(every)
        )
        for phrase, verdict in self._verdicts:
            at = self._owner[verdict.at]
            if verdict.at < span[0]:
                relation = "modifier" if at >= first else "earlier"
            elif verdict.at < span[1]:
                relation = "inside"
            elif at in clause:
                relation = "predicate" if phrase.is_predicate and at != own else "own"
            else:
                relation = "comment" if at < clause[-1] else "later" if at < takeover else "rival's"
            yield relation, phrase, verdict

    def _main_verdict(self, phrase: Phrase, verdict: Verdict, place: str) -> list[str]:
        kind = verdict.name.rstrip("+-")
        word = self.tree.words[verdict.at]
        following = " ".join(cue.term for cue in self._cues[verdict.at + 1 : verdict.at + 3])
        return [
            f"!main {verdict.name}", f"!main {verdict.sign}", f"!main {place} {verdict.sign}",
            f"!main {place} {verdict.name}", f"!main {phrase.role} {verdict.sign}",
            f"!main {word.pos} {verdict.sign}", f"!main {kind} {self._frame}",
            f"!main {verdict.listed} {self._frame}", f"!main {verdict.listed} {self._style}",
            f"!main negated {self._cues[verdict.at].negated} {verdict.sign}",
            f"main word {self._terms[verdict.at]}", f"main then {following}",
        ]  # fmt: skip

    def _clause(self, path: Sequence[int]) -> Sequence[int]:
        """The start of a topic's path, as far as the predicate that speaks of it."""
        every = self._phrases
        for length, step in enumerate(path[1:], 2):
            phrase = every[step]
            leads_on = step < phrase.head <= step + 2 and phrase.role not in ("though", "because")
            if phrase.is_predicate and not (leads_on and every[phrase.head].word.rstrip("¬") in _LIGHT):
                return path[:length]
        return path

    def _first_descendant(self, position: int) -> int:
        if self._phrases[position].head < 0:  # The root's descendants are its arguments, not its modifiers.
            return position - (position > 0 and self._phrases[position - 1].role == "attribute")
        first = position
        while first and self._phrases[first - 1].head <= position:
            first -= 1
        return first

    def _words(self, role: str, start: int, end: int | None) -> list[str]:
        """Role "w" counts alike for a sentence and for a topic, so that each learns from the other."""
        return [f"{role}:{term}" for term in self._terms[start:end] if term]
