game: hexagonos
players: 3
options: {skip_choice: true}
deals: 5
time: {move: 0.05}
engines: [mcts, greedy, random]
