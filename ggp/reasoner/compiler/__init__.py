"""The compiler: from ground rules to an and-inverter aig, to smaller graphs for each turn, to a tape."""
