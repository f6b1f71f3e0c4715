"""The log of what was shown to visitors and how they reacted."""
