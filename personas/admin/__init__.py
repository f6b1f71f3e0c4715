from personas.admin import casts, uploads, utterances

__all__ = ["casts", "uploads", "utterances"]
