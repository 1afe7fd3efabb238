seed: 1
deals: 1
workers: 1
time: {nodes: 1}
engines: [{name: a, builtin: random}, {name: b, builtin: random}]
games:
  - {game: openspiel:repeated_leduc_poker}
  - {game: openspiel:repeated_poker, options: {max_num_hands: 3, reset_stacks: false, universal_poker_game_string: universal_poker()}}
  - {game: openspiel:quoridor, players: 3, options: {board_size: 3, wall_count: 0}}
  - {game: openspiel:dark_hex}
  - {game: openspiel:matrix_pd}
  - {game: openspiel:2048, players: 1, options: {max_tile: 8}}
