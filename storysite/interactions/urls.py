from django.urls import path

from storysite.interactions import views

app_name = "interactions"
urlpatterns = [
    path("privacy/", views.privacy_notice, name="privacy"),
    path("privacy/erase/", views.erase, name="erase"),
]
