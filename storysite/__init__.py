"""The site itself: settings, background jobs and the interaction log."""
