game: streak
options: {board: "hex:6", length: 5}  # four in a row is too easy for whoever starts
deals: 10
time: {move: 0.05}
openings: {random: 2}
engines: [mcts, greedy, random]
