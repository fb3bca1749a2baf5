"""One model, answering over HTTP and the Wyoming protocol. Nothing here imports torch."""
