"""OpenSpiel's games, through one adapter.

`spec` turns a game's description into a `GameSpec`, `loading` loads it once `trial` has tried its
parameters, `game` plays it, and `encoding` gives its tensors. What OpenSpiel does not say of a game
is in the table `facts`, and `favourites` draws the best-known ones. Only the registry imports them.
"""
