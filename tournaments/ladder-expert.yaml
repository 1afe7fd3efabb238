# Is expert stronger than mcts? docs/bots.md has the results, and says why some options differ.
games:
  - capture
  - strike
  - {game: streak, options: {length: 5}, openings: {random: 2}}
  - {game: bridge, openings: {file: bridge}}
  - {game: territory, options: {rounds: 2}}
  - pathfinder
  - hexagonos
  - {game: hivelink6, options: {max_turns: 120}}
  - trigahex
  - hexmatch
deals: 100
time: {move: 0.1}
engines: [expert, mcts]
