import json
import random

import numpy as np
import pytest

from stories.engine import StoryModel
from stories.engine.fit import Source, fit

TOPICS = 8
PER_TOPIC = 12


def word(topic, number):
    return f"{'bcdfghjk'[topic % TOPICS]}o{'lmnpqrtvwxz'[number % 11]}a{'bcdfgk'[number // 11]}"


def ring_of_topics():
    """Key 100 * t + i is about topic t, and more about the next topic the higher i is."""
    generator = random.Random(0)
    documents = {}
    for topic in range(TOPICS):
        for index in range(PER_TOPIC):
            topics = [topic + (generator.random() < index / PER_TOPIC / 1.3) for _ in range(40)]
            text = " ".join(word(each, generator.randrange(40)) for each in topics)
            documents[100 * topic + index] = (f"{100 * topic + index}", text, f"topic {topic}")
    return documents


def stored(model):
    """As the site hands it back: JSON values, and arrays that cannot be written to."""
    bundle = model.to_bundle()
    for name, value in bundle.items():
        if isinstance(value, np.ndarray):
            bundle[name] = value.copy()
            bundle[name].flags.writeable = False
        else:
            bundle[name] = json.loads(json.dumps(value, allow_nan=False))
    return StoryModel.from_bundle(bundle)


@pytest.fixture(scope="session")
def build():
    """`build({key: (title, text, category, date)})`, of which the last two are optional."""

    def build(documents, **options):
        sources = [Source(key, text, title, *rest) for key, (title, text, *rest) in documents.items()]
        return stored(fit(sources, lambda keys: ((key, documents[key][1]) for key in keys[::-1]), **options))

    return build


@pytest.fixture(scope="session")
def ring():
    return ring_of_topics()


@pytest.fixture(scope="session")
def model(build, ring):
    return build(ring)


@pytest.fixture(scope="session")
def words_of():
    return lambda topic: " ".join(word(topic, number) for number in range(10))
