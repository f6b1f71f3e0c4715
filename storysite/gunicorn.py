"""Gunicorn's settings: `gunicorn --config python:storysite.gunicorn`."""

wsgi_app = "storysite.wsgi"
worker_class = "gthread"
threads = 4
graceful_timeout = 3
limit_request_line = 8190
loglevel = "warning"
control_socket_disable = True
