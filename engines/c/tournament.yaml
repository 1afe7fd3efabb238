# Build: cc -O2 -o bot bot.c
name: my-bot
game: bridge
options: {size: 7}
deals: 10
time: {move: 0.02}
engines:
  - name: mine
    command: ./bot
  - builtin: random
  - builtin: greedy
  - builtin: mcts
