from django.urls import path

from storysite.interactions import api

urlpatterns = [path("reactions/", api.Reactions.as_view(), name="api-reactions")]
