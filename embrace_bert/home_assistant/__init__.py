"""All that knows Home Assistant: its intents, its registries and its spoken answers."""
