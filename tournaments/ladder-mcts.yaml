# Is mcts stronger than greedy? docs/bots.md has the results, and says why some options differ.
games:
  - capture
  - strike
  - streak
  - bridge
  - {game: territory, options: {rounds: 2}}
  - pathfinder
  - hexagonos
  - {game: hivelink6, options: {max_turns: 120}}
  - trigahex
  - hexmatch
deals: 20
time: {move: 0.1}
engines: [mcts, greedy]
