from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

from storysite import views

schema = SpectacularAPIView.as_view(content_negotiation_class=DefaultContentNegotiation)  # YAML or JSON.
# Swagger UI styles its elements inline.
api_docs = csp_update({"style-src": [SELF, UNSAFE_INLINE]})(SpectacularSwaggerSplitView.as_view())

api: list[URLPattern | URLResolver] = [
    path("", include("stories.api_urls")),
    path("", include("storysite.interactions.api_urls")),
    path("", include("personas.api_urls")),
    path("", include("corpora.api_urls")),
    path("schema/", schema, name="schema"),
    path("docs/", api_docs, name="api-docs"),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("admin/", admin.site.urls),
    path("healthz", views.healthz),
    path("i18n/", include("django.conf.urls.i18n")),
    path("", include("storysite.interactions.urls")),
    path("", include("personas.urls")),
    path("", include("stories.urls")),
]
