"""Help for the people who write rules: static checks, random play, and proofs."""
