"""Hidden information: the states that fit a role's percepts, search over information sets, and equilibria."""
