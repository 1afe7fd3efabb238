"""How `expert` plays Hex: learned patterns, cells that are filled in, and virtual connections."""
