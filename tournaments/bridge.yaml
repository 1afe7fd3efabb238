game: bridge
options: {size: 9, swap: true}
deals: 10
time: 2+0.02
openings: {file: bridge-openings.txt}
engines: [mcts, greedy, random]
