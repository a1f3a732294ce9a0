"""The lab page."""

from starlette.routing import Route

routes: list[Route] = []


def shut_down() -> None:
    """Stop every run."""
