"""Sound-alike errors: the built-in model of a recogniser, and ones fitted from logs."""
