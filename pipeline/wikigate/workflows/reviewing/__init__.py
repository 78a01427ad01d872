"""What happens to a change once it is open."""
