"""The table: pages for the game master and the players, served from the journal."""
