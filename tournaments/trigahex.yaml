game: trigahex
options: {hexagons: 1}
deals: 10
time: {move: 0.05}
engines: [mcts, greedy, random]
