"""The network that gives states their values: its inputs, its evaluation and its fitting."""
