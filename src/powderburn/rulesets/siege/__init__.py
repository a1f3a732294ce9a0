"""SIEGE Engine hit locations: a d20 attack, a d12 for where it lands, and what follows over rounds, hours and weeks."""

from powderburn.rulesets.siege.ruleset import Siege

RULESET = Siege()
