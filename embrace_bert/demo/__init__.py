"""A small model-labelled sample, whose test rows went through real speech engines.

`scripts/demo_sample.py` makes it.
"""

from pathlib import Path

SAMPLE = Path(__file__).parent
