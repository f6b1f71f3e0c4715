from django.db.models.signals import post_migrate

from storysite import groups

post_migrate.connect(groups.grant)
