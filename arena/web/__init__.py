"""The server behind `arena serve`: the report's pages, live, and games against bots."""
