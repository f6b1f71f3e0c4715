"""Files in, document records out. Pure: no Django, no Celery."""
