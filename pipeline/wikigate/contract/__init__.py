"""The mutation contract: what a change to the wiki may do."""
