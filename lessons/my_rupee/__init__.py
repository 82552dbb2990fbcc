"""Your own game of Rupee, built one step at a time."""
