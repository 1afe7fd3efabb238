"""The rules of Hex Match. `game` has the turn and the end, and `board` the matches and points."""
