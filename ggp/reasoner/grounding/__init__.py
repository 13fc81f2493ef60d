"""From rules with variables to ground rules: rewrites that keep the result small, then clingo in a child process."""
