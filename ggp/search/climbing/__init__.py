"""Searches that follow the heuristic of Babadi, Omoomi and Kendall, "EnHiC" (2015)."""
