"""The gate: what one commit may introduce, compared with another."""
