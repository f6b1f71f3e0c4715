"""Text analysis. Pure: no Django, no Celery."""
