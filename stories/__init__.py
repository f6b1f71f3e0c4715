"""Stories: the next page for a reader, and bridges between two pages."""
