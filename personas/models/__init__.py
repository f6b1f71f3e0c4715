from personas.models.casts import OPINION_CHOICES, Cast, Persona, PinnedStance
from personas.models.conversations import Conversation, Turn
from personas.models.uploads import UtteranceUpload
from personas.models.utterances import Analysis, Deletion, Remark, Source, Utterance

__all__ = [
    "OPINION_CHOICES",
    "Analysis",
    "Cast",
    "Conversation",
    "Deletion",
    "Persona",
    "PinnedStance",
    "Remark",
    "Source",
    "Turn",
    "Utterance",
    "UtteranceUpload",
]
