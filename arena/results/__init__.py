"""The store, and what is read from it: frames, replays and exports."""
