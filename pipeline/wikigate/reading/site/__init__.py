"""A static site of a wiki. Page content is untrusted, and sources are shown only where cited."""
