"""`gamemaster web`: watching, replaying and playing in a browser. The page is in `static`."""
