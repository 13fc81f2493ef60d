"""The circuit: ground rules as Boolean gates, run for hundreds of games at once, one in each bit of a vector.

Importing its kernels loads numba, and compiles them if they are not in the cache.
"""
