# What `make demo` plays: the built-in bots, and the Python starter as an external one.
game: bridge
options: {size: 6, swap: true}
deals: 8
time: {nodes: 400}
openings: {random: 1}
engines:
  - builtin: mcts
  - builtin: greedy
  - builtin: random
  - name: starter
    command: "{python} ../engines/python/bot.py"
