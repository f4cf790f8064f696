"""One game, one row: a season's teams, games and odds, derived from the rows that each source gave."""
