from corpora.models.documents import Corpus, Deletion, Document, DocumentQuerySet, SearchEntry
from corpora.models.uploads import DocumentUpload, Upload

__all__ = ["Corpus", "Deletion", "Document", "DocumentQuerySet", "DocumentUpload", "SearchEntry", "Upload"]
