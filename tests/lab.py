"""Starting the course as a student does, and working its notebooks in a browser."""

import os
import re
import secrets
import shutil
import subprocess
import time
from contextlib import contextmanager

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]


@contextmanager
def started(command, place):
    """Runs a `course start` command with Jupyter's own files kept under `place`. Yields its address and token."""
    token, log = secrets.token_hex(8), place / "lab.log"
    own = {f"JUPYTER_{name}_DIR": str(place / ".jupyter") for name in ("CONFIG", "DATA", "RUNTIME")}
    with log.open("wb") as out:
        process = subprocess.Popen(
            [*command, "--no-browser", "--port", "0"],
            cwd=place,
            env=os.environ | own | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
        )
    try:
        deadline = time.monotonic() + 120
        while not (found := re.search(r"http://127\.0\.0\.1:[1-9]\d*", text := log.read_text(encoding="utf-8"))):
            assert process.poll() is None and time.monotonic() < deadline, text
            time.sleep(0.2)
        yield found[0], token
    finally:
        process.terminate()
        process.wait()


@contextmanager
def browser_page(height=1000):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield browser.new_page(viewport={"width": 1400, "height": height})
        browser.close()


def opened(page, path):
    """The notebook's panel, once its tab is in front."""
    tab = page.locator(f".lm-DockPanel-tabBar .lm-mod-current[title*='{path}']")
    return page.locator(f"#{tab.get_attribute('data-id', timeout=90_000)}")


def run_all(page, notebook):
    from playwright.sync_api import expect

    expect(notebook.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
