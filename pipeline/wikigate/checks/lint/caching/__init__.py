"""What lint keeps between runs, so that its work follows the size of a change."""
