"""What every other package speaks: rows, utterances, languages and values. Nothing here is offered to users."""
