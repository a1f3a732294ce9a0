"""`powderburn odds`."""

from typing import Any

import click

from powderburn.api.attacks import odds
from powderburn.cli import common
from powderburn.core.ruleset import AnyRuleSet


def _build(game: AnyRuleSet) -> click.Command:
    @click.command(help=f"The odds of one {game.title} attack.")
    @common.set_option
    @common.house_option
    @common.json_option
    def run(options: dict[str, str], house: str | None, as_json: bool, **flags: Any) -> None:
        found = odds(game.name, set=options, house=house, **common.checked_flags(game, flags, house, options))
        common.print_json(found.to_dict())

    return run


command = common.ByRuleSet("odds", _build, "The odds of one attack.")
