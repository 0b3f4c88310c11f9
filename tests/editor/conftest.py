import pytest

from support.editor import FIGHTER, Editor, chromium
from support.places import DATASETS


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def edit(browser, tmp_path):
    """Opens the editor on a brain's text. Any fault in the page fails the test."""
    opened = []

    def open_on(text=FIGHTER, log=DATASETS / "arena_veteran.csv"):
        path = tmp_path / "npc.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        page = browser.new_page(viewport={"width": 1366, "height": 700})
        opened.append(Editor(page, path, [log] if log else []))
        return opened[-1]

    yield open_on
    for each in opened:
        each.page.close()
        each.stop()
        assert each.faults == []
