"""The duel and the ambush as the plain loop that a designer would write for these rules alone. It counts only wins."""

import random

DEADLY = {10, 34, 35, 36, 37, 38, 39, 40, 44, 45, 46, 47, 48, 49, 50}
DUEL = [("survivors", 44, 6, 3, False, "medium"), ("scavengers", 30, 0, 4, True, "long")]
AMBUSH = [("survivors", 55, 0, 3, False, "close")] * 4 + [("raiders", 36, 4, 1, False, "medium")] * 15


class Fighter:
    def __init__(self, side, score, wet, dice, explodes, band):
        self.side, self.score, self.wet = side, score, wet
        self.dice, self.explodes, self.band = dice, explodes, band
        self.standing = True

    def rank(self, tens):
        return (
            sum(result for result in range(tens + 1, tens + 11) if self.wet < result <= self.score),
            tens < self.score,
            tens,
        )

    def attack(self, target):
        tens = 10 * random.randint(0, 9)
        if self.band != "medium":
            tens = (max if self.band == "close" else min)(tens, 10 * random.randint(0, 9), key=self.rank)
        for _ in range(self.dice):
            units = face = random.randint(1, 10)
            while self.explodes and face == 10:
                face = random.randint(1, 10)
                units += face
            result = tens + units
            if self.wet < result <= self.score:
                target.wet += units
                if result in DEADLY or result > 50 or target.score - target.wet < 5:
                    target.standing = False


def fight(roster):
    fighters = [Fighter(*entry) for entry in roster]
    for _ in range(100):
        for me in fighters:
            if me.standing:
                foes = [other for other in fighters if other.standing and other.side != me.side]
                if not foes:
                    return me.side
                me.attack(random.choice(foes))
    return None


def survivors_win(roster, runs):
    random.seed(1)
    return sum(fight(roster) == "survivors" for _ in range(runs)) / runs
