from django.urls import path

from corpora import api

urlpatterns = [
    path("corpora/<str:slug>/documents/", api.Documents.as_view(), name="api-documents"),
    path("corpora/<str:slug>/documents/<path:id>/", api.OneDocument.as_view(), name="api-document"),
]
