"""How the built-in bots play Pathfinder. The `Strategy` itself is in `search`."""
