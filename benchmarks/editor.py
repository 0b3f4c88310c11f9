"""How quickly the editor opens and follows a drag in Chromium, beside `check` on the same files.

    python benchmarks/editor.py [--rows N]...

Each brain is learned from a bundled simulated log, which is then repeated to the number of rows.
"Usable" runs from starting the command to a page with rules and figures. The pointer drags the
first handle for three seconds. A frame counts if the curve has a new shape in it. "Figures follow"
runs from a move of the pointer to the frame that shows its figures, and "all rows" from letting go.
Needs `playwright`, and `chromium` on PATH.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from measuring import DATASETS, npcsmith, print_table, write_repeated
from playwright.sync_api import sync_playwright

BRAINS = {
    "Fighter": ("arena_veteran.csv", "--action=action"),
    "Sentry, with modes": ("castle_sentry.csv", "--action=action"),
    "Cleric, with picks": (
        "raid_cleric.csv",
        "--action=action",
        "--list=ally",
        "--list=enemy",
        "--pick=patient=ally",
        "--pick=target=enemy",
    ),
}
IDLE = "body:not([data-busy]) aside[aria-busy=false]"
UNTIL = """async (selectors) => {
  const isThere = (each) => document.querySelector(each);
  for (const end = performance.now() + 120000; !selectors.every(isThere); ) {
    if (performance.now() > end) throw new Error(`Waited two minutes for ${selectors}`);
    await new Promise(requestAnimationFrame);
  }
}"""
# It moves the pointer on every frame, as a hand does, which Playwright's own mouse is too slow for.
DRAG = """async ([handle, x, y, reach]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const curve = handle.closest("svg").querySelector("path.line");
  const move = (by) => handle.dispatchEvent(
    new PointerEvent("pointermove", {clientX: x + by, clientY: y - by / 3, bubbles: true}));
  let [shape, frames, began] = ["", 0, performance.now()];
  for (let step = 0; performance.now() < began + 3000; step++) {
    move(2 * Math.abs(((step + reach / 2) % (2 * reach)) - reach) - reach);
    await frame();
    frames += shape !== (shape = curve.getAttribute("d"));
  }
  const [rate, waits] = [(1000 * frames) / (performance.now() - began), []];
  for (let step = 0; step <= 20; step++) {
    began = performance.now();
    move(3 * step - reach);
    do await frame(); while (document.body.hasAttribute("data-busy"));
    waits.push(performance.now() - began);
  }
  return [rate, waits.slice(1)];
}"""


def measured(browser, brain: Path, log: Path) -> list[str]:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    command = [sys.executable, "-m", "npcsmith", "edit", brain, log, "--no-browser"]
    began = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
            page.evaluate(UNTIL, ["main .card", "aside .after"])
            usable = time.perf_counter() - began
            for part in page.locator(".outline button").all():
                part.click()
                page.evaluate(UNTIL, [IDLE])
                if page.locator(".handle").count():
                    break
            handle = page.locator(".handle").first
            handle.locator(".grip").hover()
            box = handle.locator(".grip").bounding_box()
            page.mouse.down()
            rate, waits = page.evaluate(DRAG, [handle.element_handle(), box["x"], box["y"], 30])
            scope = re.findall(r"[\d,]{2,}", page.locator("aside .scope").inner_text())[0]
            began = time.perf_counter()
            page.mouse.up()
            page.evaluate(UNTIL, [IDLE, ".save:enabled"])
            settled, megabytes = time.perf_counter() - began, server.memory_info().rss / 1e6
        finally:
            server.kill()
            page.close()
    brain.with_name(f"{brain.name}.unsaved").unlink()
    follow = f"{median(waits):.0f} / {max(waits):.0f}"
    return [f"{usable:.1f}", f"{rate:.0f}", follow, scope, f"{settled:.2f}", f"{megabytes:.0f}"]


def results(browser, folder: Path, sizes: list[int]):
    for title, (name, *options) in BRAINS.items():
        brain, log = (folder / name).with_suffix(".toml"), folder / name
        npcsmith("learn", DATASETS / name, *options, "--episode=episode", "-o", brain)
        for rows in sizes:
            write_repeated(DATASETS / name, rows, log)
            peer = npcsmith("check", brain, log, repeats=3)
            yield title, f"{rows:,}", *measured(browser, brain, log), f"{peer.seconds:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, action="append")
    sizes = parser.parse_args().rows or [100_000, 1_000_000]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        header = (
            *("Brain", "Rows", "Usable, s", "Frames a second", "Figures follow, median / worst ms"),
            *("On rows", "All rows, s", "MB", "`check`, s"),
        )
        print_table(header, results(browser, Path(folder), sizes))


if __name__ == "__main__":
    main()
