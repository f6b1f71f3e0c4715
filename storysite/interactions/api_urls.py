from django.urls import path

from storysite.interactions import api

urlpatterns = [
    path("reactions/", api.Reactions.as_view(), name="api-reactions"),
    path("privacy/", api.Privacy.as_view(), name="api-privacy"),
    path("privacy/erase/", api.Erasure.as_view(), name="api-erase"),
    path("logs/export/", api.Export.as_view(), name="api-export"),
]
