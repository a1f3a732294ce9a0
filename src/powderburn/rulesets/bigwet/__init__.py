"""Big Wet: one percentile roll decides the hit, the wound and the shock."""

from powderburn.rulesets.bigwet.ruleset import BigWet

RULESET = BigWet()
