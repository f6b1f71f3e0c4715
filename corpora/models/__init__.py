from corpora.models.documents import Corpus, Deletion, Document, DocumentQuerySet
from corpora.models.uploads import DocumentUpload, Upload

__all__ = ["Corpus", "Deletion", "Document", "DocumentQuerySet", "DocumentUpload", "Upload"]
