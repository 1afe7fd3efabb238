# Two teams of two. Each team is two processes of one engine.
game: hivelink6
players: 4
options: {teams: 2, destroyable_walls: true, max_turns: 150}
deals: 5
time: {move: 0.05}
engines: [mcts, greedy, random]
