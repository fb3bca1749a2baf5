"""The code that is copied into every checkpoint. These files import only each other, numpy, torch and transformers."""
