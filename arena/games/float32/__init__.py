"""How the built-in games write their observations as float32, which mypyc has no type for."""
