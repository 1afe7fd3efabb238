"""How `expert` plays Hex Match against rivals, in a team, and in puzzles."""
