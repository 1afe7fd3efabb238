"""How `expert` plays Hexágonos, where good bots win by rings far more often than on points."""
