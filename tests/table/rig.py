"""What the table's tests share: a client that posts forms as a page would, and a real server on loopback."""

import html
import multiprocessing
import re
import subprocess
import sys
from contextlib import contextmanager, redirect_stdout

from powderburn.cli import main
from powderburn.files.scenario import build_fight

CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def fight_of(rules, *fighters, places=(), **options):
    return build_fight({"rules": rules, "fighters": list(fighters), "places": list(places), "options": options})


def words(response):
    """A page's text, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class Chair:
    """One seat at one fight. `client` is an httpx client, in this process or over loopback."""

    def __init__(self, client, home):
        self.client, self.home = client, home
        self.prefix, _, self.fight_id = home.partition("/fights/")

    def get(self, path="", **query):
        return self.client.get(self.home + path, params=query or None)

    def text(self, path="", **query):
        response = self.get(path, **query)
        assert response.status_code == 200, words(response)
        return words(response)

    @property
    def revision(self):
        return int(re.search(r'data-revision="(\d+)"', self.get("/settings").text)[1])

    def post(self, path, fields=None, files=None, **more):
        data = (fields or {}) | more
        data = data if "revision" in data else data | {"revision": self.revision}
        return self.client.post(self.home + path, data=data, files=files, follow_redirects=False)

    def do(self, path, fields=None, files=None, **more):
        response = self.post(path, fields, files, **more)
        assert response.status_code == 303, words(response)
        return response

    def refused(self, status, path, fields=None, files=None, **more):
        response = self.post(path, fields, files, **more)
        assert response.status_code == status, words(response)
        return words(response)

    def act(self, who, action, by_hand=False, **keys):
        fields = {f"key.{name}": value for name, value in keys.items()} | ({"by_hand": "true"} if by_hand else {})
        return self.do("/act", fields, who=who, action=action)

    def attack(self, who, target, dice, **keys):
        self.act(who, "attack", by_hand=True, target=target, **keys)
        self.do("/answer", dice=dice)

    def seat(self, *names):
        """Give out a seat, and sit in it."""
        self.do("/seats/add", who=list(names), how="together" if names else "watcher")
        token = re.findall(r"<code>http://[^/]+/t/([^/]+)/</code>", self.get("/seats").text)[-2]
        return Chair(self.client, f"/t/{token}/fights/{self.fight_id}")


def _serving(data, arguments):
    return ["serve", "--no-browser", "--port", "0", "--data", str(data), *arguments]


@contextmanager
def served(data, *arguments, **popen):
    """The process, and the link on its first line."""
    command = [sys.executable, "-m", "powderburn", *_serving(data, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def _serve_to(pipe, arguments):
    with open(pipe.fileno(), "w", closefd=False) as output, redirect_stdout(output):
        main(arguments)


@contextmanager
def forked(data, *arguments):
    """As `served`, but forked from a process that has done the imports, for a test that starts dozens."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pytest", "uvicorn", "powderburn.web.app", "powderburn.rulesets.deadlands"])
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_serve_to, args=(theirs, _serving(data, arguments)))
    process.start()
    theirs.close()
    with ours, open(ours.fileno(), closefd=False) as output:
        try:
            yield process, re.search(r"http://\S+", output.readline())[0]
        finally:
            process.kill()
            process.join()


def standoff(**options):
    """Big Wet in listed order. A result of 3 is a light wound, 50 kills at once, and 99 misses."""
    return fight_of(
        "bigwet",
        {"name": "Doc", "side": "posse", "score": 60, "weapon": "pistol"},
        {"name": "Kid", "side": "posse", "score": 60, "weapon": "sniper rifle", "aim": 1},
        {"name": "Bandit", "side": "gang", "score": 0, "weapon": "pistol", "count": 3},
        initiative="listed",
        **options,
    )
