"""Who may sit at the table. A seat's token is its only key."""

from collections.abc import Callable, Sequence

from msgspec.json import decode, encode

from powderburn.core.errors import BadInput
from powderburn.journal.database import Database, new_token
from powderburn.journal.records import GAME_MASTERS_SEAT, Preferences, Seat

MOST_SEATS = 50


class Seats:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _where(self, condition: str, *values: object) -> list[Seat]:
        return [
            Seat(number, token, fight, decode(fighters, type=tuple[int, ...]), decode(preferences, type=Preferences))
            for number, token, fight, fighters, preferences in self._database.run(
                f"SELECT * FROM seats WHERE {condition} ORDER BY id", *values
            )
        ]

    def holding(self, token: str) -> Seat | None:
        return next(iter(self._where("token = ?", token)), None)

    def game_master(self) -> Seat:
        return self._where("id = ?", GAME_MASTERS_SEAT)[0]

    def players(self, fight_id: str) -> list[Seat]:
        return self._where("fight = ?", fight_id)

    def elsewhere(self, fight_id: str) -> list[Seat]:
        return self._where("fight != ?", fight_id)

    def add(self, fight_id: str, fighters: Sequence[int]) -> Seat:
        token = new_token()
        self._make_room(fight_id, fighters)
        self._database.run("INSERT INTO seats VALUES (NULL, ?, ?, ?, '{}')", token, fight_id, encode(fighters))
        return self._where("token = ?", token)[0]

    def move(self, seat: Seat, fight_id: str, fighters: Sequence[int]) -> None:
        """The same link now plays these fighters."""
        self._make_room(fight_id, fighters)
        self._database.run("UPDATE seats SET fight = ?, fighters = ? WHERE id = ?", fight_id, encode(fighters), seat.id)

    def _make_room(self, fight_id: str, fighters: Sequence[int]) -> None:
        if len(self.players(fight_id)) >= MOST_SEATS:
            raise BadInput(f"a fight has {MOST_SEATS} seats at most. Remove one first.")
        self.release(fight_id, fighters.__contains__)

    def release(self, fight_id: str, leaves: Callable[[int], bool]) -> None:
        """Take some fighters away from whichever seats play them."""
        for seat in self.players(fight_id):
            kept = tuple(who for who in seat.fighters if not leaves(who))
            if kept != seat.fighters:
                self._database.run("UPDATE seats SET fighters = ? WHERE id = ?", encode(kept), seat.id)

    def renew(self, seat: Seat) -> str:
        """Revoke a seat's link, and return the token of its new one."""
        token = new_token()
        self._database.run("UPDATE seats SET token = ? WHERE id = ?", token, seat.id)
        return token

    def remove(self, seat: Seat) -> None:
        self._database.run("DELETE FROM seats WHERE id = ? AND fight IS NOT NULL", seat.id)

    def prefer(self, seat: Seat, preferences: Preferences) -> None:
        self._database.run("UPDATE seats SET preferences = ? WHERE id = ?", encode(preferences), seat.id)
