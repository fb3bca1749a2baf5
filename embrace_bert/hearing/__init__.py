"""Sound in, hypotheses out. It needs the "audio" extra, and no torch once the recogniser is converted."""
