"""The match record, and its file format. Internal, but for `MatchRecord`."""
