"""Video games in VGDL, as the GVG-AI framework plays them: from their text to tables, and an engine for those."""
