"""The one set of kernels that runs every video game. Each works on a `World`."""
