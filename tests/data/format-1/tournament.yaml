games:
  - {game: capture, players: 3, options: {board: "hex:2"}}
  - {game: strike, options: {board: "hex:3"}}
  - {game: streak, players: 4, options: {board: "hex:3"}}
  - {game: bridge, options: {size: 4, swap: true}}
  - {game: territory, options: {board: "hex:3", rounds: 2}}
  - {game: pathfinder, options: {board: "rect:5x4", blockers: 2, distance: 3}}
  - {game: hexagonos, players: 3, options: {turns: 6}}
  - {game: hivelink6, players: 4, options: {teams: 2, max_turns: 110}}
  - {game: trigahex, options: {max_turns: 40}}
  - {game: hexmatch, players: 1}
format: swiss
rounds: 2
deals: 1
time: {nodes: 10}
openings: {random: 1}
seed: format-1
engines:
  - mcts
  - random
  - {name: crasher, command: "{python} ../../support/puppet.py crash at=5"}
