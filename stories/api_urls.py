from django.urls import path

from stories import api

urlpatterns = [
    path("corpora/<str:slug>/next/", api.NextPages.as_view(), name="api-next"),
    path("corpora/<str:slug>/bridge/", api.Bridges.as_view(), name="api-bridge"),
]
