game: territory
# For one round on the default board, drop the options and add openings: {file: territory}.
options: {board: "hex:6", rounds: 2}  # in one round, a greedy seat 0 cannot lose
deals: 10
time: {move: 0.05}
engines: [mcts, greedy, random]
