"""A class's submissions in, marks and reports out."""
