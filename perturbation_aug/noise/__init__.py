"""One file for each kind of noise, and the presets that mix them."""
