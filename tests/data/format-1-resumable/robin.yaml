games:
  - {game: trigahex, options: {max_turns: 6}}
  - {game: hexmatch, options: {grey: 50}}
  - {game: bridge, options: {size: 3}, openings: {file: book.txt}}
deals: 1
time: {nodes: 5}
seed: null
engines: [mcts, greedy]
