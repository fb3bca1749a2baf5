"""What an agent is trained on. Serving needs none of this."""
