"""From a tournament file to games in the store."""
