"""The circuit as an engine: it plays 512 games at once, one in each bit of a vector, which is called a *lane*."""
