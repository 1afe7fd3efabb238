name: my-bot
game: bridge
options: {size: 7}
deals: 10
time: {move: 0.02}
engines:
  - name: mine
    command: python3 bot.py
  - builtin: random
  - builtin: greedy
  - builtin: mcts
