"""What watching a live NPC costs: python benchmarks/watching.py

Godot plays with the editor's timeline open in Chromium. Run it alone, since these are wall times.
The page's delay runs from each decision to the first frame that shows it.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import psutil
from measuring import print_table
from playwright.sync_api import sync_playwright

import npcsmith

HERE = Path(__file__).resolve().parent
FRAMES, HOUR = 900, 216_000
# When each frame was drawn, and the last decision on its timeline.
UNTIL = """async (wanted) => {
  const seen = [[0, 0]];
  while (seen.at(-1)[1] < wanted) {
    await new Promise(requestAnimationFrame);
    const last = document.querySelector(".ruler :last-child")?.textContent ?? "0";
    seen.push([Date.now() / 1000, Number(last.replaceAll(",", ""))]);
  }
  return seen;
}"""


def spread(name, milliseconds):
    found = np.mean(milliseconds), *np.percentile(milliseconds, [50, 95, 99])
    return name, *(f"{each:.2f}" for each in found)


def measure(page, server):
    page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
    page.get_by_role("button", name="Timeline").click()
    page.wait_for_selector(".lamp.on")
    Path("go").touch()
    drawn, shown = np.array(page.evaluate(UNTIL, FRAMES)).T
    memory = []
    for decisions in range(0, HOUR + 1, HOUR // 6):
        page.evaluate(UNTIL, FRAMES + decisions)
        heap = page.evaluate("gc(), performance.memory.usedJSHeapSize")
        held = psutil.Process(server.pid).memory_info().rss
        memory.append((f"{decisions:,}", f"{held / 1e6:.1f}", f"{heap / 1e6:.1f}"))
    made, alone, linked = np.array(json.loads(Path("frames.json").read_text())).T
    delays = drawn[np.searchsorted(shown, np.arange(1, FRAMES + 1))] - made
    rows = [
        spread("The export's own decision", alone / 1000),
        spread("A watched decision", linked / 1000),
        spread("The page's delay", delays * 1000),
    ]
    print_table(["Milliseconds", "Mean", "Median", "95%", "99%"], rows)
    print_table(["Further decisions", "The editor (MB)", "The page's heap (MB)"], memory)


def main():
    with tempfile.TemporaryDirectory() as folder, chdir(folder), sync_playwright() as playwright:
        shutil.copy(HERE / "linked/watched.gd", folder)
        shutil.copy(HERE.parent / "generated/fighter/fighter.toml", folder)
        Path("project.godot").touch()
        npcsmith.export(npcsmith.load("fighter.toml"), "gdscript", "fighter.gd", link=True)
        flags = ["--js-flags=--expose-gc", "--enable-precise-memory-info"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        command = [sys.executable, "-m", "npcsmith", "edit", "fighter.toml", "--no-browser"]
        command += ["--run", "godot --headless --script watched.gd"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                measure(browser.new_page(viewport={"width": 1366, "height": 700}), server)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
