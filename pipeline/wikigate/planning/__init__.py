"""From evidence to a verified plan."""
