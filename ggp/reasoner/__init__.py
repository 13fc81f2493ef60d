"""From rules to a state machine: the prover, the circuit, and the `GdlGame` in front of both."""
