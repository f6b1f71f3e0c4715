"""Rebuilds the bundled weights. Nothing that serves requests imports this package."""
