# With three or more sides and the default options, nearly every game is drawn.
# docs/games/hivelink6.md has the figures for the options below.
games:
  # Each team is two processes of one engine.
  - {game: hivelink6, label: teams, players: 4, options: {teams: 2, max_turns: 150}}
  - game: hivelink6
    label: three-sides
    players: 3
    options: {combine: math, restricted_wilds: true, destroyable_walls: true, max_turns: 300}
deals: 5
time: {move: 0.05}
engines: [mcts, greedy, random]
