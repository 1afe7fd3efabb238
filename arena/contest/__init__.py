"""A class: its roster, its links, and what each entrant has handed in, in order."""
