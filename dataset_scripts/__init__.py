"""Files and corpora in, rows out. Use it through `embrace_bert`."""
