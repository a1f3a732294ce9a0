"""Deadlands Classic: acing dice, six wound tracks and a deck of cards for turns."""

from powderburn.rulesets.deadlands.ruleset import Deadlands

RULESET = Deadlands()
