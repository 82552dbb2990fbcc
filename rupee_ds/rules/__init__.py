"""The rules of Rupee on plain values: a card is a string such as "10H"."""
