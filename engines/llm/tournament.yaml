# Needs: pip install openai
name: models
game: bridge
options: {size: 4}
deals: 5
time: {move: 120}  # for all the tries of a turn
engines:
  - name: my-model
    command: "{python} bot.py"  # {python} is the interpreter that has the arena
    retries: 2  # more tries in a turn, after an answer without a legal move
    options:
      model: my-model
      base_url: http://localhost:8080/v1  # or such as https://api.openai.com/v1
      key_variable: OPENAI_API_KEY  # the environment variable that holds the key, if one is needed
  - builtin: random
  - builtin: greedy
