# Build: javac Bot.java && jar cfe bot.jar Bot *.class
name: my-bot
game: bridge
options: {size: 7}
deals: 10
time: {move: 0.02}
engines:
  - name: mine
    command: java -jar bot.jar
  - builtin: random
  - builtin: greedy
  - builtin: mcts
