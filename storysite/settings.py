"""All settings, from the environment. docs/operators.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF

from storysite import environment, home
from storysite.environment import SQLITE, read

env = environ.Env()

# This site

STORYSITE_HOME = home.prepare(Path(env.str("STORYSITE_HOME", "") or "~/.storysite").expanduser().resolve())
STORYSITE_MODELS = STORYSITE_HOME / "models"
STORYSITE_URL = read("STORYSITE_URL", "", environment.site_address, "Write it as https://example.org.")
STORYSITE_PROXIES = read("STORYSITE_PROXIES", "0", environment.count, "Give the number of reverse proxies.")
STORYSITE_ANON_RATE = read("STORYSITE_ANON_RATE", "600/minute", environment.rate, "Write it as 300/minute.")
STORYSITE_RETENTION_DAYS = read(
    "STORYSITE_RETENTION_DAYS", "730", environment.count, "Give a number of days."
)
STORYSITE_ALLOWED_FETCH_HOSTS = env.list("STORYSITE_ALLOWED_FETCH_HOSTS", default=[])
REDIS_URL = read("REDIS_URL", "", environment.matching("(rediss?://.+)?"), "Write it as redis://localhost/0.")

# The apps above `storysite` are reached by name alone, by the kind in a subject's key.
STORYSITE_TRAINERS = {"corpus": "stories.train.train_corpus", "cast": "personas.train.train_cast"}
STORYSITE_ARM_FORMS = {
    "corpus": "stories.experiments.StoryArmForm",
    "cast": "personas.experiments.PersonaArmForm",
}
STORYSITE_REPLAYERS = {"corpus": "stories.replay.replay"}
STORYSITE_GUIDES = "personas.guide"

# Django

DEBUG = env.bool("STORYSITE_DEBUG", False)
SECRET_KEY = os.environ.get("STORYSITE_SECRET_KEY") or home.secret_key(STORYSITE_HOME)
ROOT_URLCONF = "storysite.urls"
WSGI_APPLICATION = "storysite.wsgi.application"

INSTALLED_APPS = [
    "personas",
    "stories",
    "corpora",
    "storysite",
    "storysite.interactions",
    "storysite.jobs",
    "storysite.admin_config.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "rest_framework.authtoken",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "storysite.throttling.limit_anonymous_requests",
    "storysite.interactions.callers.remember_visitors",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

LANGUAGE_CODE = read("STORYSITE_LANGUAGE", "ja", environment.language, "Set it to ja or en.")
LANGUAGES = list(environment.LANGUAGES.items())
LOCALE_PATHS = [Path(__file__).parent / "admin_locale"]
TIME_ZONE = read("STORYSITE_TIME_ZONE", "Asia/Tokyo", environment.time_zone, "Write it as Europe/London.")

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Served from the installed packages, so there is nothing to collect.
WHITENOISE_MAX_AGE = 600
MEDIA_ROOT = STORYSITE_HOME / "uploads"

# Storage

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
advice = "Write it as postgres://user:password@localhost/storysite, or unset it for SQLite."
in_the_home = {"ENGINE": SQLITE, "NAME": STORYSITE_HOME / "storysite.sqlite3"}
database: dict[str, Any] = read("DATABASE_URL", "", environment.database, advice) or in_the_home
if database["ENGINE"] == SQLITE:
    # Writers queue for the lock from the start, instead of failing when they upgrade to it.
    options = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}
else:
    options = {"connect_timeout": 5, "prepare_threshold": 2}  # Only `storysite.prepared` has plans kept.
database["OPTIONS"] = options | database.get("OPTIONS", {})
DATABASES = {"default": {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True, **database}}

CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    # In the database, so that logins stay throttled, and possible, while Redis is down.
    "logins": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "login_attempts",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
}

# Security

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if STORYSITE_URL:
    ALLOWED_HOSTS.append(urlsplit(STORYSITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [STORYSITE_URL]
if STORYSITE_PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if STORYSITE_URL.startswith("https://"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and its preload list, bind hosts that are not this site's to speak for.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    },
}

LOGIN_URL = "admin:login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_HANDLER = "axes.handlers.cache.AxesCacheHandler"
AXES_CACHE = "logins"
AXES_CLIENT_IP_CALLABLE = "storysite.throttling.client_key"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "storysite.api_json.Negotiation",
    "EXCEPTION_HANDLER": "storysite.api.exception_handler",
    "DEFAULT_RENDERER_CLASSES": ["storysite.api_json.Renderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 20,
    "DEFAULT_METADATA_CLASS": None,  # The OpenAPI schema describes the API, so OPTIONS need not.
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "storysite",
    "DESCRIPTION": "Next pages, bridges, personas and the reactions to them.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_NAME_OVERRIDES": {
        "ReactionKind": "storysite.interactions.models.Reaction.Kind",
        "ReplyKind": ["view", "inferred", "mention", "unknown"],
        "StoryMethod": "stories.models.curation.Recommender.Method",
    },
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# Celery. Jobs are rows in the database, so a lost message only delays one until the next sweep.

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "max_retries": 0}
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "storysite.jobs.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = dict.fromkeys(
        ("data_folder_in", "data_folder_out", "control_folder"), STORYSITE_HOME / "broker"
    ) | {"polling_interval": 0.25}
    CELERY_WORKER_POOL = "solo"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULER = "celery.beat.Scheduler"  # Every task is due at short intervals: no state to keep.
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "storysite.jobs.tasks.sweep": 2,
        "storysite.jobs.tasks.prune": 600,
        "storysite.interactions.tasks.notice_reactions": 300,
        "storysite.interactions.tasks.refresh_reports": 10,
        "storysite.interactions.tasks.replay_lists": 60,
        "storysite.interactions.tasks.apply_retention": 3600,
        "corpora.tasks.notice_publications": 30,
        "corpora.tasks.tend_uploads": 60,
        "personas.tasks.notice_documents": 30,
    }.items()
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name} {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "storysite": {
            "level": read("STORYSITE_LOG_LEVEL", "INFO", environment.log_level, "Write it as WARNING.")
        },
    },
}
