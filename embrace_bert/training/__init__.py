"""From rows to a checkpoint, on the stock Trainer."""
