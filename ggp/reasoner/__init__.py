"""From rules to a state machine: the prover, the circuit, and the `Game` in front of both."""
