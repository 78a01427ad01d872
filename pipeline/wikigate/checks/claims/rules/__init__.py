"""One file for each way in which a claim can depart from its lines."""
