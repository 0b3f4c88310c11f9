import json
import os
import subprocess
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest

from npcsmith.brain.amounts.circle import Circle
from npcsmith.brain.file import parse_brain
from npcsmith.logs.log import Log
from npcsmith.report.axes import axis_of
from npcsmith.report.charts import mean_chart
from npcsmith.report.responses import ScoreResponses
from support.programs import need
from support.samples import run, write_log

# Each would run, fetch or break out of its element if it were not escaped.
ACTION = "<script>console.error(1)</script>"
INPUT = '"><img src=missing.png>'
VALUE = "</text></svg><b>&amp;"
BRAIN = f"""
format = 1
name = "</title><i>"
[inputs]
hp = {{ min = 0, max = 100 }}
{json.dumps(INPUT)} = {{ min = 0, max = 100 }}
stance = {{ values = ["air", "{VALUE}"] }}
[scores.action]
idle = "0"
"{ACTION}" = {json.dumps(f"2*(hp < 50)*(`{INPUT}` > 25) + 0.1*(stance == '{VALUE}') - 1")}
"""


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href", "xlink:href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("report"), np.random.default_rng(0)
    rows = []
    for hp, other in rng.integers(0, 100, (800, 2)).tolist():
        action = ACTION if hp < 50 and other > 25 else "idle"
        stance = ["air", VALUE][hp % 2]
        rows.append({"hp": hp, INPUT: other, "stance": stance, "tell": action, "action": action})
    rows[0]["action"] = "dance"
    (folder / "brain.toml").write_text(BRAIN)
    log = write_log(folder / "log.csv", rows)
    run("report", folder / "brain.toml", log, "-o", folder / "report.html")
    return folder / "report.html"


def test_names_stay_text_and_nothing_is_linked(page):
    text = page.read_text(encoding="utf-8")
    parsed = Page(text)
    assert not parsed.tags & {"script", "img"}
    assert {ACTION, INPUT, VALUE, "</title><i>"} <= set(parsed.texts)
    assert all(link.startswith(("#", "data:")) for link in parsed.links)
    assert "http://" not in text and "https://" not in text
    assert str(page.parent) not in text


def test_the_page_has_words_figures_and_findings(page):
    text = "".join(Page(page.read_text(encoding="utf-8")).texts)
    assert f"rises by 2 when hp is under 50 and {INPUT} is over 25" in text
    assert f"Which action wins, by hp and {INPUT}" in text
    assert "99.9%" in text
    assert "dance (1 row) may be too rare" in text
    assert "tell may give the action away" in text


def test_the_map_and_the_curves_show_the_rule():
    rng, brain = np.random.default_rng(0), parse_brain(BRAIN)
    hp, other = rng.uniform(0, 100, (2, 3000))
    log = Log.of({"hp": hp, INPUT: other, "stance": ["air"] * 3000})
    chosen = brain.choose(log)["action"]
    responses = ScoreResponses(
        brain.outputs["action"], brain, log, brain.values(log), chosen, chosen
    )
    x, y = responses.pairs()[0]
    assert (x.name, y.name, responses.importance["stance"]) == ("hp", INPUT, 0)
    (across, _), (up, _) = x.sweep(72), y.sweep(48)
    assert (responses.winners(x, y) == np.outer(up > 25, across < 50)).all()
    curve = responses.score_curves(x)[1]
    assert (curve[0], curve[-1]) == (pytest.approx(0.5, abs=0.3), -1)


@pytest.mark.parametrize(
    "cells",
    [
        np.arange(1000.0) % 37,
        np.linspace(1e9, 1e9 + 1e-3, 99),
        np.append(np.zeros(9000), range(12)),
    ],
)
def test_an_axis_holds_nearly_every_row(cells):
    axis = axis_of("x", cells, False)
    assert (axis.bins >= 0).mean() > 0.99
    assert axis.ticks and all(0 <= at <= 1 for at, _ in axis.ticks)


def browse(page, folder):
    """What headless Chromium wrote to its console, what the page asked for, and the page."""
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={folder / 'profile'}", f"--log-net-log={folder / 'net.json'}"]
    # No name resolves, so even a faulty page reaches nothing outside.
    flags += [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--enable-logging=stderr",
        "--dump-dom",
    ]
    command = [need("chromium", "chromium"), *flags, page.as_uri()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    events = json.loads((folder / "net.json").read_text())["events"]
    # The browser's own requests have no origin; those of a local page have the origin "null".
    details = [event.get("params", {}) for event in events]
    asked = {each["url"] for each in details if each.get("initiator") == "null"}
    return [line for line in done.stderr.splitlines() if ":CONSOLE" in line], asked, done.stdout


def test_chromium_loads_it_with_no_console_error_or_request(page, tmp_path):
    console, asked, shown = browse(page, tmp_path)
    assert (console, asked) == ([], set())
    assert (
        shown.count('class="chart"') == page.read_text(encoding="utf-8").count('class="chart"') > 9
    )


def test_the_browser_check_notices_a_faulty_page(tmp_path):
    need("chromium", "chromium")
    faulty = tmp_path / "faulty.html"
    with ThreadingHTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        picture = f"http://127.0.0.1:{server.server_port}/a.png"
        faulty.write_text(f'<svg><path d="Mnan"/></svg><img src="{picture}">')
        console, asked, _ = browse(faulty, tmp_path)
        server.shutdown()
    assert console
    assert asked == {picture}


def test_among_many_features_the_strong_one_is_found_in_few_trials():
    names = [f"f{n}" for n in range(200)]
    features = "".join(f'{name} = "abs(hp - {n / 2})"\n' for n, name in enumerate(names))
    weak = " + ".join(f"0.0001*{name}" for name in names)
    brain = parse_brain(
        f"format = 1\n[inputs]\nhp = {{ min = 0, max = 100 }}\n[features]\n{features}"
        f'[scores.action]\nidle = "20"\nrun = "{weak} + f150"'
    )
    log = Log.of({"hp": np.arange(100.0)})
    chosen = brain.choose(log)["action"]
    seen = ScoreResponses(brain.choices["action"], brain, log, brain.values(log), chosen, chosen)
    assert (next(iter(seen.importance)), len(seen.importance)) == ("f150", 80)


def test_the_mean_of_an_angle_goes_round_the_circle():
    axis, angles = axis_of("side", np.array([0.0, 0, 1, 1]), False), np.array([350.0, 30, 80, 99])
    level = np.array([10, 10, 89.5, 89.5])
    assert mean_chart(axis, "aim", angles, level, Circle("degrees", 0)) == mean_chart(
        axis, "aim", level, level, None
    )
