game: territory
options: {board: "hex:6", rounds: 2}
deals: 10
time: {move: 0.05}
engines: [mcts, greedy, random]
