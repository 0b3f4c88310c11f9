"""The installed `npcsmith edit`, in Chromium, and its server without a browser."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import npcsmith
from npcsmith.editor.server import application
from npcsmith.editor.studio import Studio
from support.controls import ticking, timed
from support.crowds import crowded_state, slot_log
from support.places import ROOT
from support.programs import need, need_module
from support.samples import random_state, run

FIGHTER = """\
# Tuned by hand. Keep the comments.
format = 1
name = "fighter"

[log]
episode = "episode"

[inputs]
my_hp = { min = 0, max = 400 }
my_x = { min = 20, max = 940 }
opp_x = { min = 20, max = 940 }
opp_attacking = { type = "bool" }
opp_stance = { values = ["air", "crouch", "stand"] }
# opp_hp = { min = 0, max = 400 }

[features]
distance = "abs(my_x - opp_x)"

[scores.action]
move_forward = "0"
punch   = '3.5*(distance < 151) - 2.2'   # the reach of an arm
move_backward = "4.5*(opp_stance == 'air') - 2.3"
block = "6*opp_attacking*fall(my_hp, 250, 330) - 2.5"
"""
HOME = "http://127.0.0.1:4321"
QUIET = ("background-networking", "component-update", "sync", "quic")


class Client:
    def __init__(self, path, *logs, outcomes=None):
        self.path, self.studio = path, Studio(path, logs, outcomes)
        self.http = application(self.studio, 4321, "token").test_client()

    def post(self, name, /, **arguments):
        return self.http.post(f"{HOME}/token/api/{name}", json=arguments)

    def ask(self, name, /, statuses=(200,), **arguments):
        """At the present revision."""
        reply = self.post(name, revision=self.post("status").json["revision"], **arguments)
        assert reply.status_code in statuses, (name, arguments, reply.text)
        return reply.json

    def proposals(self, job, **details):
        self.ask("start", job=job, **details)
        while "proposals" not in (state := self.post("status").json["job"]):
            time.sleep(0.01)
        assert "inside npcsmith" not in state["message"]
        return state["proposals"]


def played_log(brain, path, rng):
    times, rows = ticking(rng), []
    for _ in range(120):
        state = crowded_state(rng) if brain.crowd else random_state(rng, wild=False)
        did = {name: rng.choice(actions) for name, actions in brain.decisions.items()}
        did |= {name: rng.random() for name in brain.analog}
        did |= {
            n: rng.choice([1, None]) if state[x.among] else None
            for n, x in brain.crowd.picks.items()
        }
        rows.append(timed(brain, state, times) | did)
    return slot_log(path, rows)


@contextmanager
def chromium():
    # The gate installs a wheel, and these tests are what proves that the page is in it.
    assert not (os.environ.get("CI") and npcsmith.__file__.startswith(str(ROOT / "toolkit")))
    flags = [f"--disable-{each}" for each in QUIET]
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    program, api = need("chromium", "chromium"), need_module("playwright.sync_api", "playwright")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


class Editor:
    def __init__(self, page, path, logs):
        self.page, self.path, self.logs, self.faults = page, path, logs, []
        self.expect = need_module("playwright.sync_api", "playwright").expect
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("response", lambda x: x.status in (404, 500) and self.faults.append(x.url))
        page.on("request", lambda x: "//127.0.0.1:" in x.url or self.faults.append(x.url))
        self.start()

    def start(self):
        command = [sys.executable, "-m", "npcsmith", "edit", self.path, *self.logs, "--no-browser"]
        self.server = subprocess.Popen(
            command, cwd=self.path.parent, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.address = re.search(r"http://\S+", self.server.stdout.readline())[0]
        self.page.goto(self.address)
        self.settle()

    def stop(self):
        self.server.kill()
        self.server.communicate()

    def settle(self):
        """Until the page has drawn the answer to all that it has asked."""
        self.page.wait_for_selector("body:not([data-busy]) main")

    def card(self, name):
        return self.page.locator("main").get_by_role("region", name=name, exact=True)

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True).first

    def click(self, name, within=None):
        self.button(name, within).click()
        self.settle()

    def press(self, key):
        self.page.keyboard.press(key)
        self.settle()

    def type(self, box, text):
        box.fill(text)
        self.press("Enter")

    def choose(self, box, label):
        box.select_option(label=label)
        self.settle()

    def hold(self, handle, across, down=0):
        """Drag, and do not let go."""
        handle.scroll_into_view_if_needed()
        box = handle.locator(".grip").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + across, y + down, steps=3)

    def drag(self, handle, across, down=0):
        self.hold(handle, across, down)
        self.page.mouse.up()
        self.settle()

    def saved(self):
        """Save, and give the file's text."""
        if self.button("Save").count():
            self.click("Save")
        return self.path.read_bytes().decode()

    def save_outside(self, text):
        """As a text editor does. The page has heard of it when this returns."""
        self.path.write_bytes(text.encode())
        for _ in range(2):
            self.page.wait_for_event("response", lambda x: x.url.endswith("/status"))
        self.settle()

    def backups(self):
        return [each.read_bytes().decode() for each in sorted(self.path.parent.glob("*.bak"))]

    def exported(self, language="Python", suffix=".py"):
        self.click("Export")
        self.click(language)
        self.page.get_by_role("button", name=re.compile("^(Save and w|W)rite$")).click()
        self.settle()
        return self.path.with_suffix(suffix).read_text(encoding="utf-8")

    def figure(self, label, side="after"):
        name = self.page.get_by_text(re.compile(f"^{re.escape(label)}"))
        return self.page.locator("aside .pair").filter(has=name).first.locator(f".{side}")

    def checked(self):
        return json.loads(run("check", self.path, *self.logs, "--json").stdout)
