"""Letters as a person sees them: raised, struck out, hidden or invisible."""
