"""Start JupyterLab, and work in it as a student does."""

import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect


@contextmanager
def serving(program, folder, settings):
    """The address of the Jupyter that `program` starts in `folder`, with {} for a path."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    options = [f"--port={port}", "--ip=127.0.0.1", f"--IdentityProvider.token={token}"]
    options += ["--no-browser", "--allow-root", "--LabApp.extension_manager=readonly"]
    own = {"JUPYTER_CONFIG_DIR": settings / ".config", "JUPYTER_DATA_DIR": settings / ".data"}
    server = subprocess.Popen([*program, *options], cwd=folder, env=os.environ | own)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/{{}}?token={token}"
    finally:
        server.terminate()
        try:
            server.wait(timeout=30)
        except subprocess.TimeoutExpired:  # Jupyter can hang while it shuts a kernel down
            server.kill()
            server.wait()


@contextmanager
def lab(course):
    """The address of a JupyterLab on a copy of the course, with {} for a notebook's name."""
    program = [sys.executable, "-m", "jupyterlab", "--expose-app-in-browser"]
    with serving(program, course / "notebooks", course) as address:
        yield address.format("lab/tree/{}") + "&reset"


def open_lesson(page, address, path):
    page.goto(address.format(path.name))
    expect(page.get_by_text("| Idle")).to_be_visible()


def command(page, name):
    """Run one of JupyterLab's commands to its end."""
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def go_to(page, code):
    """Select the code cell that holds `code`, and bring it into view."""
    select = """async code => {
        const notebook = jupyterapp.shell.currentWidget.content;
        notebook.activeCellIndex = notebook.widgets.findIndex(
            cell => cell.model.type === "code" && cell.model.sharedModel.source.includes(code)
        );
        await notebook.scrollToItem(notebook.activeCellIndex, "center");
    }"""
    page.evaluate(select, code)
    return page.locator(".jp-CodeCell.jp-mod-active")


def answer_a_question(place, quiz):
    """Click a wrong answer to the first question, and then the right one."""
    (right, because), (wrong, but), *_ = next(iter(quiz.questions.values())).items()
    for answer, feedback in [(wrong, f"No. {but}"), (right, f"Yes. {because}")]:
        expect(place.get_by_text(feedback, exact=True)).to_be_hidden()
        place.get_by_text(answer, exact=True).first.click()
        expect(place.get_by_text(feedback, exact=True)).to_be_visible()
