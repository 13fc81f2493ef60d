"""The dialect of Stanford's course, which has operations in place of `next`. It is translated into standard rules."""
