"""Views of a run, for the terminal and the browser."""
