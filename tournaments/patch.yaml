# Tests a "patch" that gives mcts twice the simulations.
game: bridge
options: {size: 7}
format: sprt
sprt: {elo0: 0, elo1: 30}
time: {nodes: 400}
openings: {random: 2}
engines:
  - {name: patch, builtin: mcts}
  - {name: baseline, builtin: mcts, time: {nodes: 200}}
