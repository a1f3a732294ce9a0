"""Server-sent events. They carry a revision number and nothing else; each seat then fetches its own view."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from sse_starlette import EventSourceResponse
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from powderburn.journal.database import Missing
from powderburn.web.guard import admit
from powderburn.web.pages import journal_of
from powderburn.web.visit import fight_id

# The number is sent again this often, so that a phone can tell a quiet table from a dead network.
_HEARTBEAT_SECONDS = 5
# Whoever tapped asks for the result in this time, and so does not queue behind every other seat.
_HEAD_START_SECONDS = 0.025


class Changes:
    def __init__(self) -> None:
        self.next = asyncio.Event()

    def announce(self) -> None:
        asyncio.get_running_loop().call_later(_HEAD_START_SECONDS, self._wake)

    def _wake(self) -> None:
        self.next.set()
        self.next = asyncio.Event()


async def events(request: Request) -> Response:
    journal = journal_of(request)
    journal.revision(fight_id(request))

    async def revisions() -> AsyncIterator[dict[str, object]]:
        with suppress(HTTPException, Missing):  # The seat was revoked, or the fight deleted.
            while True:
                change = request.app.state.changes.next
                admit(request)
                yield {"data": journal.revision(fight_id(request)), "retry": 1000}
                with suppress(TimeoutError):
                    await asyncio.wait_for(change.wait(), _HEARTBEAT_SECONDS)

    return EventSourceResponse(revisions())
