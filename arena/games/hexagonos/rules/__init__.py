"""The rules of Hexágonos.

Start with `game`, which has the deal, the turns and the endings. `options` has the options, `tiles`
the tile set, `layout` the matching and scoring of laid tiles, and `moves` the notation.
`matches` finds the places for a whole hand. `position` has what a state holds, and `views` writes
and reads it as JSON.
"""
