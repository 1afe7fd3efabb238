"""The games, a module or small package each, and the registry that finds them."""
