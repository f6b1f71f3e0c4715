"""Corpora and their documents: importing, searching and exporting."""
