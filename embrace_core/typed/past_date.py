"""A day. One with no year is the last such day."""

from dataclasses import replace

from embrace_core.typed import date

TYPE = replace(date.TYPE, looks_back=True)
