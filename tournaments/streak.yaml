game: streak
# With four in a row, seat 0 nearly always wins.
# To keep four in a row, drop the options and use openings: {file: streak}.
# For 3 or 4 players, use length 3 and one random move per player.
options: {length: 5}
deals: 10
time: {nodes: 200}
openings: {random: 2}
engines: [mcts, greedy, random]
