"""Plays one game between real processes: `Referee.play(job)` gives a record."""
