from corpora.models.documents import Corpus, Deletion, Document, DocumentQuerySet, SearchEntry

__all__ = ["Corpus", "Deletion", "Document", "DocumentQuerySet", "SearchEntry"]
