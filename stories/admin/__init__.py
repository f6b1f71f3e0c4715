from stories.admin import corpora, documents, kept, rules  # noqa: F401
