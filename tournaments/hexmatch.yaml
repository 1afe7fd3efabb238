# The three modes, and a puzzle. Without an opponent, engines are compared deal by deal.
games:
  - {game: hexmatch, label: competitive, options: {grey: 10}}
  # The tiles of about two deals in three cannot make the rulebook's five diamonds.
  - {game: hexmatch, label: cooperative, options: {mode: cooperative, diamonds: 3}}
  - {game: hexmatch, label: solitaire, players: 1}
  - {game: hexmatch, label: puzzle, players: 1, options: {scenario: 25}}
deals: 5
time: {move: 0.05}
engines: [mcts, greedy, random]
