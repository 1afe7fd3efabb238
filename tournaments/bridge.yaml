game: bridge
# For 11 x 11 without swap, drop the options and use openings: {file: bridge}.
options: {size: 9, swap: true}
deals: 10
time: 2+0.02
openings: {file: bridge-openings.txt}
engines: [mcts, greedy, random]
