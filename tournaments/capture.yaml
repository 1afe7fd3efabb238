game: capture
players: 3
options: {board: "hex:4", target: 10}
deals: 10
time: 5+0.05
engines: [mcts, greedy, random]
