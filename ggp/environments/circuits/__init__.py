"""Games in GDL as arrays, on their circuits."""
