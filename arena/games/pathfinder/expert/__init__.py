"""How `expert` plays Pathfinder: it plans a whole course or trail, and improves it in steps."""
