"""The rules of HiveLink6. `game` has the turn and the end, and `legality` the legal moves."""
