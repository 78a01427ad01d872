"""What keeps a bad or huge file from doing harm."""
