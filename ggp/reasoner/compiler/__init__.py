"""The compiler: from ground rules to an and-inverter graph, to smaller graphs for each turn, to a tape."""
