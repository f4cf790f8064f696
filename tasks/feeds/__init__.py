"""The live feeds: what to ask each one, how to read its answers, and when to believe them."""
