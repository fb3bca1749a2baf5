"""Text to speech to text, through real engines."""
