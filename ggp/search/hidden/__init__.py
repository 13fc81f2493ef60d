"""Hidden information: the states that fit a role's percepts, and search over information sets."""
