"""Finding and loading a checkpoint, the record of its run, its card, and pushing it."""
