game: streak
players: 3
options: {board: "hex:3", length: 3}
format: knockout
deals: 1
tiebreak_deals: 1
time: {nodes: 5}
seed: format-1
engines: [mcts, greedy, random]
