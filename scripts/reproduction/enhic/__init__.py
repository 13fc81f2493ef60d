"""Tables I to IV of Babadi, Omoomi and Kendall, "EnHiC" (2015), on the games of the GVG-AI framework."""
