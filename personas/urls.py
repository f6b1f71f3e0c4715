from django.urls import path

from personas import views

app_name = "personas"
urlpatterns = [
    path("personas/", views.index, name="index"),
    path("personas/<str:slug>/", views.talk_to_persona, name="persona"),
    path("personas/<str:slug>/<uuid:conversation>/", views.talk_to_persona, name="persona"),
    path("casts/<str:slug>/", views.talk_to_cast, name="cast"),
    path("casts/<str:slug>/<uuid:conversation>/", views.talk_to_cast, name="cast"),
    path("casts/<str:slug>/stances/", views.stances, name="stances"),
    path("casts/<str:slug>/topic/", views.topic, name="topic"),
    path("replies/<uuid:conversation>/<int:turn>/", views.react, name="react"),
    path("utterances/<int:pk>/", views.utterance, name="utterance"),
]
