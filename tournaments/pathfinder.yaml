game: pathfinder
options: {timer: 20}  # keep the default board: a small one tells bots apart less well
deals: 10
time: {nodes: 30}
engines: [mcts, greedy, random]
