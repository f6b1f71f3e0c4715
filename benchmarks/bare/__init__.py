"""The real site plus the yardstick for its speed: a Django view that only inserts one row."""
