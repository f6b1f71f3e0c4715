"""From the log to the dashboard's figures."""
