import numpy as np
from scipy import sparse

from personas.engine import ranker, remarks
from personas.engine.ranker import Line, Sample

TOPICS = ["猫", "犬", "海", "山", "雨", "雪"]
MANNERS = ["{}は良いものでございます。", "{}は最高だぜ。", "{}は好きやねん。"]


def lines(texts):
    readings = remarks.read(texts, [[] for _ in texts])
    return [
        Line(text, reading.paths, reading.phrasing) for text, reading in zip(texts, readings, strict=True)
    ]


def sample():
    topic, speaker = np.divmod(np.arange(18), 3)
    texts = [manner.format(name) for name in TOPICS for manner in MANNERS]
    return Sample.of(lines(texts), sparse.csr_array(np.eye(6, dtype=bool)[topic]), speaker, 3)


def test_each_persona_ranks_its_own_manner_first_on_a_new_topic():
    known, rng = sample(), np.random.default_rng(0)
    new = lines([manner.format("映画") for manner in MANNERS])
    paper = ranker.fit_paper(known, rng, known.shared_topics()).scores(ranker.path_matrix(new))
    default = ranker.fit_default(known).scores(ranker.rich_matrix(new))
    assert paper.argmax(0).tolist() == default.argmax(0).tolist() == [0, 1, 2]


def test_the_paper_drops_features_that_everyone_uses():
    known = sample()
    columns = ranker.fit_paper(known, np.random.default_rng(0), known.shared_topics()).columns
    everyones, ones_own = ranker.path_matrix(lines(["猫は", "最高"]))[:, columns].sum(1)
    assert (everyones, ones_own) == (0, 1)


def test_utterances_that_speakers_share_are_dropped():
    said = [Line(text, b"", b"") for text in ("はい", "はい", "いや", "いや")]
    assert ranker.unshared(said, np.array([0, 1, 0, 0])).tolist() == [False, False, True, True]
