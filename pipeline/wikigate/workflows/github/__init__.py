"""The same jobs, with GitHub holding the changes as pull requests."""
