# All ten games, with a table for each and one overall.
games:
  - {game: capture, options: {board: "hex:5"}}
  - strike
  - {game: streak, options: {length: 5}}
  - {game: bridge, options: {swap: true}}
  - {game: territory, options: {rounds: 2}}
  - {game: pathfinder, options: {board: "rect:10x8", blockers: 10, distance: 6}}
  - hexagonos
  - {game: hivelink6, options: {max_turns: 120}}
  - trigahex
  - hexmatch
deals: 4
time: {move: 0.02}
engines: [mcts, greedy, random]
