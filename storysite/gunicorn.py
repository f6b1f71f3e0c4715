"""Gunicorn's settings: `gunicorn --config python:storysite.gunicorn`."""

import gc
from importlib import import_module

wsgi_app = "storysite.wsgi"
preload_app = True
worker_class = "gthread"
threads = 4
raw_env = ["OPENBLAS_NUM_THREADS=1"]  # A request's matrices are too small to share among cores.
graceful_timeout = 3
limit_request_line = 8190
loglevel = "warning"
control_socket_disable = True


def when_ready(_server: object) -> None:
    """Load the views and bundled weights before forking, and hide them from the collector, to share them."""
    import_module("storysite.urls")
    import_module("personas.engine.analysis").analyse(["猫が好きだ。"])
    gc.freeze()
    gc.set_threshold(10_000)  # A request then seldom lives to see a collection.
