"""Fudge: a trait plus four Fudge dice, and wounds on a track or a gauge."""

from powderburn.rulesets.fudge.ruleset import Fudge

RULESET = Fudge()
