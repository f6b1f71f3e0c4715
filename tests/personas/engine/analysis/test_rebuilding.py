import gzip
import json
import sys

import numpy as np
import pytest

from personas.engine.analysis.analyser import Analyser
from personas.engine.analysis.network import softmax
from personas.engine.analysis.training import data
from personas.engine.analysis.training.__main__ import main
from personas.engine.analysis.training.descent import Settings, fit


def test_the_hidden_layer_learns_what_no_linear_model_can():
    rows = [["a0", "b0"], ["a0", "b1"], ["a1", "b0"], ["a1", "b1"]]
    allowed = np.eye(2, dtype=bool)[[0, 1, 1, 0]]
    settings = Settings(hidden=16, epochs=30, members=2, dropout=0)
    network = fit(rows * 100, np.tile(allowed, (100, 1)), settings)
    assert softmax(network.logits(rows))[allowed].min() > 0.9
    assert network.logits_of_one([*rows[1], "unseen"]) == pytest.approx(network.logits(rows)[1], abs=1e-4)


def test_two_partial_labels_teach_the_outcome_that_both_allow():
    allowed = np.array([[True, True, False], [False, True, True]] * 100)
    network = fit([["a"]] * 200, allowed, Settings(hidden=0, epochs=30, rate=0.5, dropout=0))
    assert softmax(network.logits([["a"]]))[0, 1] > 0.9


def test_marked_topics_become_offsets_in_the_plain_sentence():
    example = data.marked_sentence("[柿|感情+]は好きだが[栗]は知らない", True, "chat")
    assert example.text == "柿は好きだが栗は知らない"
    assert [(label.span, label.opinion_type) for label in example.labels] == [
        (None, "感情+"),
        ((0, 1), "感情+"),
        ((6, 7), None),
    ]


def test_no_test_sentence_is_trained_on():
    trained, held_out = ({one.text for one in data.written(files)} for files in ("train-*.tsv", "test.tsv"))
    assert held_out
    assert trained.isdisjoint(held_out)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())


def test_one_command_rebuilds_working_weights_and_does_so_repeatably(tmp_path, monkeypatch):
    blog = {
        "text": "私は柿が好きだ。",
        "fold": 0,
        "bunsetsu": ["私は", "柿が", "好きだ。"],
        "heads": [2, 2, -1],
        "opinions": [{"type": "感情+", "span": [4, 7], "target_span": [2, 3]}],
    }
    view = {"persona": "writer", "text": "栗は丸い。", "topic": "栗", "opinion_type": None}
    columns = "essay\tstart\tend\ttopic_start\ttopic_end\topinion_type\tquotable\n"
    files = {
        "knbc/sentences.jsonl.gz": (json.dumps(blog) + "\n") * 20,
        "essay-views/labels.jsonl.gz": json.dumps(view),
        "aozora/writer.jsonl.gz": json.dumps({"id": "1", "text": "朝だ。雨は嫌いだ。"}),
        "polarity/pn_noun.json": json.dumps({"幸運": "p"}),
        "polarity/pn_wago.json": json.dumps({"困る": "ネガ（経験）"}),
        "essay_labels/writer.tsv": columns + "1\t3\t9\t3\t4\t感情-\t1\n",
        "sentences/train-01.tsv": "chat\t[洋梨酒|感情+]が好きだ。\t1\nchat\t[蚊|感情-]が嫌いだ。\t1\n" * 200,
        "lexicon.tsv": "好き\t感情+\n嫌い\t感情-\n",
    }
    for name, text in files.items():
        write(tmp_path / name, text)
    monkeypatch.setattr(data, "OWN_DATA", tmp_path)
    for out in ("first", "second"):
        monkeypatch.setattr(sys, "argv", ["training", "--data", str(tmp_path), "--out", str(tmp_path / out)])
        main()
    assert (tmp_path / "first/VERSION").read_text() == (tmp_path / "second/VERSION").read_text()
    rebuilt = Analyser.load(tmp_path / "first")
    assert rebuilt.analyse([blog["text"]], with_targets=True)[0].targets[0].text == "柿"
    [topic] = rebuilt.analyse(["蜂が嫌いだ。"])[0].topics
    assert (topic.text, topic.opinion_type) == ("蜂", "感情-")


def test_a_missing_data_file_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["training", "--data", str(tmp_path)])
    with pytest.raises(SystemExit):
        main()
    assert "sentences.jsonl.gz is missing" in capsys.readouterr().err
