"""What each command does from start to end. Only these join the rooms below."""
