"""The log as files for other tools. Everything streams, so memory does not grow with the log."""
