game: strike
players: 4
options: {board: "hex:5"}
deals: 10
time: {move: 0.05}
engines: [mcts, greedy, random]  # a copy fills the fourth seat
