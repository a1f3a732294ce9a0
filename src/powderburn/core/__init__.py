"""Dice, dealers, fights and typed keys. Nothing here does input or output, or knows a rule set."""
