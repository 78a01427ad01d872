"""Reading, searching and answering. Nothing here can reach the code that writes a wiki."""
