"""Works out which files make up a program, and notices when it has become another."""
