"""The benchmark's three attacks, written for icepool and dyce as a careful user would.

Each measure is solved by itself, dice that cannot hit are skipped, explosions stop where they cease to matter, damage
becomes wounds before it is added up, and like limbs are interchangeable. Each function returns every measure's chances.
"""

from collections import Counter
from math import comb, lcm

import dyce
import icepool

PROGNOSES = ["unhurt", "wounded", "minutes", "under_a_minute", "seconds", "instant"]
DEADLY = dict.fromkeys((10, 34, 35, 44, 45), 2) | dict.fromkeys((36, 37, 46, 47), 3)
DEADLY |= dict.fromkeys((38, 39, 48, 49), 4) | {40: 5, 50: 5}


class Icepool:
    die = icepool.Die

    @staticmethod
    def exploding(sides, depth):
        return icepool.d(sides).explode(depth=depth)

    @staticmethod
    def apply(function, die, *others):
        return icepool.map(function, die, *others, star=False)

    @staticmethod
    def highest(count, die):
        return die.highest(count)

    @staticmethod
    def mix(parts):
        return icepool.Die([die for die, _ in parts], times=[weight for _, weight in parts])


class Dyce:
    die = dyce.H

    @staticmethod
    def exploding(sides, depth):
        # Laid out by hand, which is quicker than dyce.explode_n.
        faces = {sides * n + face: sides ** (depth - n) for n in range(depth + 1) for face in range(1, sides)}
        return dyce.H(faces | {sides * (depth + 1): 1})

    @staticmethod
    def apply(function, die, *others):
        return die.apply(function, *others)

    @staticmethod
    def highest(count, die):
        return die.order_stat_for_n_at_pos(count, count - 1)

    @staticmethod
    def mix(parts):
        total, counts = lcm(*(die.total for die, _ in parts)), Counter()
        for die, weight in parts:
            scale = weight * total // die.total
            for outcome, count in die.items():
                counts[outcome] += count * scale
        return dyce.H(counts)


def chances(die, name=lambda outcome: outcome):
    total = sum(die.values())
    return {name(outcome): count / total for outcome, count in die.items() if count}


def big_wet(library, tens_weights, units, count, wet, score):
    hits, gained, worst = [], [], []
    for tens, weight in tens_weights.items():
        if tens >= score:
            for parts in (hits, gained, worst):
                parts.append((library.die({0: 1}), weight))
            continue
        dealt = library.apply(lambda face, tens=tens: face if wet < tens + face <= score else 0, units)
        hits.append((count @ library.apply(lambda face: int(face > 0), dealt), weight))
        gained.append((count @ dealt, weight))
        prognosis = library.apply(lambda face, tens=tens: face and DEADLY.get(tens + face, 1), dealt)
        worst.append((library.highest(count, prognosis), weight))
    return {
        "hits": chances(library.mix(hits)),
        "wet_gained": chances(library.mix(gained)),
        "prognosis": chances(library.mix(worst), PROGNOSES.__getitem__),
    }


def automatic(library):
    d10 = library.die(dict.fromkeys(range(1, 11), 1))
    return big_wet(library, dict.fromkeys(range(0, 100, 10), 1), d10, 30, 6, 44)


def shotgun(library):
    def rank(tens):
        return sum(result for result in range(tens + 1, tens + 11) if 6 < result <= 44), tens < 44, tens

    worst_first = sorted(range(0, 100, 10), key=rank)
    weights = {tens: 19 - 2 * place for place, tens in enumerate(worst_first)}
    return big_wet(library, weights, library.exploding(10, 4), 4, 6, 44)


DEAD = (5, 5, 5, 5, 5, 5)


def add_wounds(tracks, hit):
    track, wounds = hit
    if tracks == DEAD or not wounds:
        return tracks
    tracks = list(tracks)
    tracks[track] = min(5, tracks[track] + wounds)
    head, guts, *limbs = tracks
    if head == 5 or guts == 5:
        return DEAD
    # Once a limb is maimed, only death is left to decide.
    limbs = [5] * 4 if 5 in limbs else sorted(limbs)
    return head, guts, *limbs


def fan(library):
    # A bust is three or four ones, so split the pool by its number of ones.
    others = library.die({face: count for face, count in library.exploding(10, 3).items() if face > 1})
    best = [(library.highest(4 - ones, others), comb(4, ones) * 9 ** (4 - ones)) for ones in range(3)]
    rolls = library.mix([*best, (library.die({0: 1}), 4 * 9 + 1)])
    hits = library.apply(lambda roll: max(0, min(6, (roll - 9) // 5 + 1)), rolls)

    d6 = library.apply(lambda face: min(face, 30), library.exploding(6, 4))
    wounds = {count: library.apply(lambda total: min(5, total // 6), count @ d6) for count in (3, 4, 5)}
    locations = [(0, 5, 1), (1, 4, 1), (1, 3, 10), *((limb, 3, 2) for limb in range(2, 6))]
    hit = library.mix(
        [(library.apply(lambda n, track=track: (track, n), wounds[dice]), weight) for track, dice, weight in locations]
    )
    # Every killing hit is alike, and so is every maiming one.
    hit = library.apply(lambda each: (1 if each[0] < 2 else 2, 5) if each[1] == 5 else each if each[1] else (1, 0), hit)
    tracks, ends = library.die({(0,) * 6: 1}), []
    for count in range(7):
        if count:
            tracks = library.apply(add_wounds, tracks, hit)
        ends.append((library.apply(lambda each: 6 if each == DEAD else max(each), tracks), hits[count]))
    end = library.mix(ends)
    return {
        "hits": chances(hits),
        "worst": chances(library.apply(lambda level: min(level, 5), end)),
        "dead": chances(library.apply(lambda level: int(level == 6), end), bool),
    }
