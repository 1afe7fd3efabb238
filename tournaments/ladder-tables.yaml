# Is expert stronger than greedy with three sides? docs/bots.md has the results.
games:
  - {game: capture, players: 3}
  - {game: strike, players: 3}
  - {game: streak, players: 3, options: {length: 3}, openings: {random: 3}}
  - {game: hexagonos, players: 3}
  - game: hivelink6
    players: 3
    options: {combine: math, restricted_wilds: true, destroyable_walls: true, max_turns: 300}
  - {game: trigahex, players: 3}
  - {game: hexmatch, players: 3}
deals: 14
time: {move: 0.1}
engines: [expert, greedy]
