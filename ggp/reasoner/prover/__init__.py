"""The prover: evaluates the rules as they are, from the top down, remembering every answer."""
