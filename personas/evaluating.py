"""The paper's experiments on a group of personas, which may come from several casts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from personas.analysing import analyse_cast
from personas.engine import evaluation
from personas.engine.fit import cells_of, style_sample
from personas.engine.remarks import COUNTED
from personas.engine.stance import CONFIDENT, QUOTABLE
from personas.models import Persona, Utterance
from personas.train import learn_correction, read_lines, read_remarks
from storysite.jobs.runner import Progress

EXPERIMENTS = ("stance", "consistency", "style")


def evaluate(personas: Sequence[Persona], experiments: Sequence[str], progress: Progress) -> dict[str, Any]:
    casts = list(dict.fromkeys(persona.cast for persona in personas))
    for cast in casts:
        analyse_cast(cast, progress)
    remarks, keys = read_remarks(
        [(cast, learn_correction(cast)) for cast in casts], [one.pk for one in personas]
    )
    cells, settings = cells_of(remarks, len(keys), len(personas)), casts[0].product_settings

    def style() -> evaluation.Scores:
        ids, sample = style_sample(remarks, len(personas), read_lines, np.random.default_rng(0))
        sourced = Utterance.objects.filter(persona__in=personas, source__isnull=False)
        sources = dict(sourced.values_list("pk", "source").iterator())
        return evaluation.evaluate_style(sample, np.array([sources.get(key, -key) for key in ids.tolist()]))

    runs = {
        "stance": lambda: evaluation.evaluate_stance(cells, settings),
        "consistency": lambda: evaluation.evaluate_consistency(remarks, cells, settings),
        "style": style,
    }
    result: dict[str, Any] = {
        "personas": [one.slug for one in personas],
        "thresholds": {"counted": COUNTED, "quoted": QUOTABLE, "inferred": CONFIDENT},
    }
    for name in experiments:
        progress(name, 0, 1)
        result[name] = runs[name]()
    return result
