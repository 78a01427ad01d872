"""Claim rules, lint rules and the gate."""
