from corpora.admin import corpora, documents, uploads  # noqa: F401
