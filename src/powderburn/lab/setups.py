"""An attack or a fight as a designer describes it, with any one flag, option or fighter's key changed by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from powderburn import registry
from powderburn.core.errors import BadInput, located, unknown
from powderburn.core.fight import AnyFight
from powderburn.core.keys import Field, fields, fold_word, read_choice, read_keys
from powderburn.core.muster import fighter_fields, under
from powderburn.core.rules import charts
from powderburn.core.ruleset import AnyRuleSet
from powderburn.files.house import customised
from powderburn.files.scenario import House, build_fight, ready
from powderburn.lab.odds import Odds, odds_of

_OPTION = "option."


@dataclass(frozen=True, kw_only=True)
class _Setup:
    house: House = None
    options: Mapping[str, object] = field(default_factory=dict)

    @property
    def game(self) -> AnyRuleSet:
        raise NotImplementedError

    def _option(self, name: str) -> Field | None:
        return fields(self.game.rules_type).get(fold_word(name.removeprefix(_OPTION)))

    def _is_option(self, name: str) -> bool:
        chart, dot, _ = name.partition(".")
        return name.startswith(_OPTION) or bool(
            self._option(name) or (dot and fold_word(chart) in charts(self.game.rules_type))
        )

    def _with_option(self, name: str, value: object) -> Self:
        name = name.removeprefix(_OPTION)
        others = {key: each for key, each in self.options.items() if fold_word(key) != fold_word(name)}
        return replace(self, options={**others, name: value})


@dataclass(frozen=True, kw_only=True)
class AttackSetup(_Setup):
    rules: str
    flags: Mapping[str, object]
    spell: Callable[[str], str] = str

    @property
    def game(self) -> AnyRuleSet:
        return registry.rule_set(self.rules)

    def read(self) -> tuple[Any, Any, Any]:
        """The rules, the typed flags and the attack that they describe."""
        game = self.game
        rules = customised(game.rules, self.house, self.options)
        flags = read_keys(game.flags_type, self.flags, rules, what="flag", spell=self.spell)
        return rules, flags, game.attack(rules, flags)

    def odds(self) -> Odds:
        rules, _, attack = self.read()
        return odds_of(rules.game.measures(rules, attack), rules.game.resolve, rules, attack)

    def field_named(self, name: str) -> Field | None:
        return fields(self.game.flags_type).get(fold_word(name)) or self._option(name)

    def changed(self, name: str, value: object) -> Self:
        """A name that is both a flag and an option means the flag, unless the value fits only the option."""
        flags = fields(self.game.flags_type)
        flag, option = flags.get(fold_word(name)), self._option(name)
        if flag and not (option and _fits(option, self.game, value) and not _fits(flag, self.game, value)):
            return replace(self, flags={**self.flags, flag.name: value})
        if not self._is_option(name):
            raise unknown("flag or option", name, {**flags, **fields(self.game.rules_type)})
        return self._with_option(name, value)


def _fits(key: Field, game: AnyRuleSet, value: object) -> bool:
    try:
        key.read(game.rules, value)
    except BadInput:
        return False
    return True


@dataclass(frozen=True, kw_only=True)
class FightSetup(_Setup):
    """A scenario's `data` as read, or a fight in play as its `start`. `edits` set keys of fighters already made."""

    data: Mapping[str, Any] = field(default_factory=dict)
    start: AnyFight | None = None
    edits: tuple[tuple[str, str, object], ...] = ()

    @property
    def game(self) -> AnyRuleSet:
        return registry.rule_set(self.start.rules.game.name if self.start else self.data["rules"])

    def read(self) -> AnyFight:
        if self.start:
            fight = under(self.start, customised(self.start.rules, self.house, self.options))
        else:
            fight = build_fight(self.data, self.house, self.options)
        for name, key, value in self.edits:
            fight = _edited(fight, name, key, value)
        return ready(fight)

    def field_named(self, name: str) -> Field | None:
        return self._option(name) or fighter_fields(self.game).get(fold_word(name.rpartition(".")[2]))

    def changed(self, name: str, value: object) -> Self:
        who, dot, key = name.rpartition(".")
        entries = [{fold_word(word): each for word, each in entry.items()} for entry in self.data.get("fighters", [])]
        for entry in entries:
            if dot and fold_word(entry.get("name")) == fold_word(who):
                entry[read_choice("key", key, fighter_fields(self.game))] = value
                return replace(self, data={**self.data, "fighters": entries})
        if self._is_option(name):
            return self._with_option(name, value)
        if dot:
            return replace(self, edits=(*self.edits, (who, key, value)))
        keys = [f"{entry.get('name')}.{name}" for entry in entries[:3] if name in fighter_fields(self.game)]
        raise unknown("option or FIGHTER.key", name, [*keys, *fields(self.game.rules_type)])


def _edited(fight: AnyFight, name: str, key: str, value: object) -> AnyFight:
    """The unhurt start afresh from the new key, and the rest keep their state."""
    rules, game = fight.rules, fight.rules.game
    for who in _called(fight, name):
        me = fight.fighters[who]
        with located(fight.name(who)):
            sheet = read_keys(game.sheet_type, {key: value}, rules, base=me.sheet)
            state = game.enlist(rules, sheet)
        fresh = me.state == game.review(rules, me.but(state=game.enlist(rules, me.sheet))).state
        fight = fight.put(who, game.review(rules, me.but(sheet=sheet, state=state if fresh else me.state)))
    return fight


def _called(fight: AnyFight, name: str) -> list[int]:
    """A fighter or a group; or else a side; or else everyone."""
    named: dict[str, list[int]] = {}
    for who, label in enumerate(fight.labels):
        for each in filter(None, dict.fromkeys((label.group, label.name))):
            named.setdefault(each, []).append(who)
    crowds = [(me.side, who) for who, me in enumerate(fight.fighters)]
    taken = set(map(fold_word, named))
    for each, who in (*crowds, *(("everyone", who) for side, who in crowds if side != "everyone")):
        if fold_word(each) not in taken:
            named.setdefault(each, []).append(who)
    return named[read_choice("fighter", name, named)]
