"""One file for each command. `run` imports its workflow only when called, to keep the start quick."""
