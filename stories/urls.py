from django.contrib.sitemaps import views as sitemaps
from django.urls import URLPattern, URLResolver, include, path, re_path, register_converter
from django.urls.converters import IntConverter

from stories.forms import KEY
from stories.views import acting, bridging, browsing, crawlers, keeping, reading

app_name = "stories"


class KeyConverter(IntConverter):
    regex = KEY


register_converter(KeyConverter, "key")

# What can be done at a place, be it a page's own address or a step. Templates add these to `place.url`.
actions = [
    path("choose/", acting.choose),
    path("jump/", acting.jump),
    path("write/", acting.write),
    path("steer/", acting.steer),
    re_path(r"^(?P<opinion>like|not_this|forget)/$", acting.judge),
    path("finish/", acting.finish),
    path("pictures/", reading.pictures),
]

corpus: list[URLPattern | URLResolver] = [
    path("", browsing.home, name="corpus"),
    path("<key:pk>/<str:words>/", reading.page, name="page"),
    path("<key:pk>/<str:words>/", include(actions)),
    path("step/<uuid:step>/", reading.step, name="step"),
    path("step/<uuid:step>/", include(actions)),
    path("pages/", browsing.browse, name="browse"),
    path("search/", browsing.search, name="search"),
    path("titles/", browsing.titles, name="titles"),
    path("dots.svg", browsing.dots, name="dots"),
    path("bridge/", bridging.ends, name="bridge"),
    path("bridge/chain/", bridging.chain, name="chain"),
    path("bridge/pin/", bridging.pin, name="pin"),
    path("bridge/read/", bridging.read, name="read-chain"),
]

kept = [
    path("", keeping.kept, name="kept"),
    path("download/", keeping.download, name="download"),
    path("continue/", keeping.carry_on, name="continue"),
    path("name/", keeping.name, name="name"),
    path("unshare/", keeping.unshare, name="unshare"),
]

maps = {"sitemaps": crawlers.SITEMAPS}

urlpatterns = [
    path("", browsing.index, name="index"),
    re_path(r"^read/(?P<slug>[-\w]+)/", include(corpus)),
    path("stories/", keeping.mine, name="mine"),
    path("stories/<slug:token>/", include(kept)),
    path("robots.txt", crawlers.robots),
    path("sitemap.xml", sitemaps.index, maps | {"sitemap_url_name": "stories:sitemap-part"}, name="sitemap"),
    path("sitemap-<slug:section>.xml", sitemaps.sitemap, maps, name="sitemap-part"),
]
