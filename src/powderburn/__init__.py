"""Play, solve and simulate tabletop gunfights and wounds."""

from powderburn.api.attacks import Outcome, attack, dice_odds, odds, roll
from powderburn.api.playing import Account, play
from powderburn.core.errors import BadInput
from powderburn.lab.odds import Odds

__all__ = ["Account", "BadInput", "Odds", "Outcome", "attack", "dice_odds", "odds", "play", "roll"]
