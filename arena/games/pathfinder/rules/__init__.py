"""The rules of Pathfinder: `course` has one round, and `game` joins two of them."""
