"""Makes up a class of submissions, and knows each one's mark from how it was made."""
