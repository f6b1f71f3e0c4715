"""Personas: agents that hold consistent opinions and answer in a person's words."""
