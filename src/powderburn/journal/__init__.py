"""What a table keeps on disk: fights with every step, half-finished actions, seats and parties."""
