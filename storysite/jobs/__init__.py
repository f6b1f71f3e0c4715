"""Leased background jobs, and the model versions that they publish."""
