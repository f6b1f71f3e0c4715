"""The site itself: settings, background jobs and the interaction log."""

from storysite.celery import app as celery_app

__all__ = ["celery_app"]
