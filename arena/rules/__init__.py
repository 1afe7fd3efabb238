"""What every game is built from: the contract, hex geometry, chance, options and pictures."""
