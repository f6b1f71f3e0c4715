from corpora.admin import uploads  # noqa: F401
