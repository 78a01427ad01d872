"""Two claims about one subject, compared with each other."""
