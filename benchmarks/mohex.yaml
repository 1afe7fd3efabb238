# expert against MoHex 2.0, which must be on your path. docs/bots.md has the results.
game: bridge
options: {swap: true}
deals: 100
time: {move: 0.1}
engines:
  - expert
  - name: mohex
    protocol: gtp
    command: mohex --use-logfile=0
    time: {move: 30}  # `init` limits it instead
    init:
      - param_mohex max_games 600
      - param_mohex fillin_map_bits 10
      - param_mohex perform_pre_search 0
