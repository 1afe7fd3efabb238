game: pathfinder
options: {board: "rect:8x6", blockers: 6, distance: 5, timer: 20}
deals: 10
time: {move: 0.05}
engines: [mcts, greedy, random]
