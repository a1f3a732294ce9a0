"""d10 Gunfight: a skirmish game about trading accuracy for speed."""

from powderburn.rulesets.d10.ruleset import D10Gunfight

RULESET = D10Gunfight()
