from django.urls import path

from personas import api

urlpatterns = [
    path("analyse/", api.Analyse.as_view(), name="api-analyse"),
    path("personas/", api.Personas.as_view(), name="api-personas"),
    path("personas/<str:slug>/reply/", api.PersonaReply.as_view(), name="api-reply"),
    path("casts/<str:slug>/reply/", api.CastReply.as_view(), name="api-cast-reply"),
]
