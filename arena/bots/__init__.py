"""The Python bot kit and the built-in bots."""
