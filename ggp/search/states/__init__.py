"""Whole sets of states as rows of bits: making their children on either engine, and telling which are new."""
