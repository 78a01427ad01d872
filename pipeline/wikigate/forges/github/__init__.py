"""GitHub and Enterprise Server: where the repository is, git transport, and the REST API."""
