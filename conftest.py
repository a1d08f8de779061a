"""How the lessons and tests are run: offline, in a scratch folder, with or without cardio."""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import downloads
import pytest
import recording

os.environ.update(COURSE_OFFLINE="1", COURSE_PROGRESS="0", COURSE_DATASET="")
if folder := os.environ.get("COURSE_DATA"):  # lessons run in another folder
    os.environ["COURSE_DATA"] = str(Path(folder).expanduser().resolve())


def cardio_is_here():
    from course_utils import load_dataset

    try:
        load_dataset("cardio")
    except FileNotFoundError:
        return False
    return True


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")
    parser.addoption(
        "--left-out", action="store_true", help="run only what the last run, without data, left out"
    )


def pytest_ignore_collect(collection_path):
    """Whatever else a student keeps beside the lessons is not tested, nor heavy lessons unasked."""
    from course_utils.lessons import PRETRAINED, course_files

    heavy = collection_path.name.removeprefix("test_lesson_")[:2] in PRETRAINED
    if heavy and not os.environ.get("COURSE_PRETRAINED"):
        return True
    folder = Path(__file__).with_name("notebooks")
    if folder in collection_path.parents:
        ours = any(path.is_relative_to(collection_path) for path in course_files(folder))
        return None if ours else True
    return None


def lesson_of(item):
    """The number of the lesson that a test is about, if it is about one."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return parameters.get("number", item.path.name.removeprefix("test_lesson_")[:2])


def pytest_collection_modifyitems(config, items):
    from lessons import ON_CARDIO

    if config.getoption("--left-out"):
        skipped = config.cache.get("course/skipped", [])
        items[:] = [i for i in items if i.nodeid in skipped or lesson_of(i) in ON_CARDIO]
    items.sort(key=lambda item: item.path.suffix != ".ipynb")  # the other tests use their results
    for item in items:
        if item.path.suffix == ".ipynb" and item.path.name[:2] in downloads.missing():
            item.add_marker(pytest.mark.skip(reason=downloads.missing()[item.path.name[:2]]))
    if cardio_is_here():
        return
    for item in items:
        if item.path.suffix == ".ipynb" and lesson_of(item) in ON_CARDIO:
            item.options["check"] = False
        if item.get_closest_marker("cardio"):
            item.add_marker(pytest.mark.skip(reason="needs cardio"))


def pytest_configure(config):
    """A folder, shared with any parallel workers, for what nbval's kernels leave behind."""
    if not hasattr(config, "workerinput"):
        folder = TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ["COURSE_RUNS"] = folder.name
    if not cardio_is_here():  # the lessons would stop
        os.environ["COURSE_DATASET"] = "breast_cancer"


def pytest_collection_finish(session):
    """Tell `lessons.run` which lessons nbval is going to execute."""
    for path in {item.path for item in session.items if item.path.suffix == ".ipynb"}:
        Path(os.environ["COURSE_RUNS"], f"{path.name}.coming").touch()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """nbval starts each kernel beside its notebook, among a student's files. Move it away."""
    from rebuild import scratch_folder

    yield
    if item.path.suffix == ".ipynb" and item.cell_num == 0:
        item.parent.addfinalizer((cleanup := ExitStack()).close)
        folder, kernel = cleanup.enter_context(scratch_folder(item.path)), item.parent.kernel
        tests = str(Path(recording.__file__).parent)
        tell(kernel, f"import os, sys; os.chdir({folder!r}); sys.path.append({tests!r})")
        tell(kernel, "import recording as _recording; _recording.start(); del os, sys")
        cleanup.callback(record, item.parent)


def tell(kernel, code):
    kernel.await_reply(kernel.kc.execute(code, silent=True))


def record(notebook):
    """Save an executed lesson's variables and outputs for `lessons.run`."""
    file = Path(os.environ["COURSE_RUNS"], notebook.path.name)
    cells = [item for item in notebook.session.items if item.parent is notebook]
    outputs = {item.cell.id: item.test_outputs or [] for item in cells}
    try:
        tell(notebook.kernel, f"_recording.save(globals(), {f'{file}.variables'!r})")
        Path(f"{file}.outputs").write_text(json.dumps(outputs), encoding="utf-8")
    finally:
        Path(f"{file}.done").touch()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped under --no-skips: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter, config):
    skipped = terminalreporter.stats.get("skipped", [])
    config.cache.set("course/skipped", [report.nodeid for report in skipped])
    for number, advice in downloads.missing().items():
        terminalreporter.write_line(f"Lesson {number} was SKIPPED: {advice}", yellow=True)
    if not cardio_is_here():
        terminalreporter.write_line(
            "cardio is not on this computer, so the lessons that use it ran on breast_cancer and "
            "their outputs were NOT compared. data/README.md says how to get it.",
            yellow=True,
        )
