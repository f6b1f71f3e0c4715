"""The Celery application. Every entry point imports this, so it also names the settings."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "storysite.settings")

app = Celery("storysite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
