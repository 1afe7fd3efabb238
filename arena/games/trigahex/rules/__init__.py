"""The rules of Trigahex.

Start with `game`, which has the options, the legal moves and the endings. `position` says what a
move does to the cards, `layout` matches edges and finds hexagons, `piles` has the hands and decks,
`notation` numbers the cards and moves, and `views` writes and reads a position as JSON.
"""
