"""nbgrader's settings, and the steps that keep accidents from costing marks."""

import re
import shutil
import sys
from collections.abc import Iterator
from itertools import count, product
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Gradebook, MissingEntry, SourceCell
from nbgrader.converters import Autograde, BaseConverter, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import (
    CheckCellMetadata,
    DeduplicateIds,
    NbGraderPreprocessor,
    OverwriteCells,
    SaveAutoGrades,
)

Processed = tuple[NotebookNode, dict]


class PreferWrittenCopy(NbGraderPreprocessor):
    """Of the copies of an answer cell nbgrader marks the last, so pass over untouched ones."""

    def preprocess(self, notebook: NotebookNode, resources: dict) -> Processed:
        answers = [cell for cell in notebook.cells if utils.is_solution(cell)]
        written = {cell.metadata.nbgrader.grade_id for cell in answers if not is_untouched(cell)}
        for cell in answers:
            if is_untouched(cell) and cell.metadata.nbgrader.grade_id in written:
                del cell.metadata["nbgrader"]
        return notebook, resources


class RestoreCells(NbGraderPreprocessor):
    """Put back the course's cells. What a student wrote in one stays, as an ordinary cell."""

    def preprocess(self, notebook: NotebookNode, resources: dict) -> Processed:
        for cell in notebook.cells:
            if utils.is_locked(cell) and is_work(cell):
                del cell.metadata["nbgrader"]
        about = resources["nbgrader"]
        with Gradebook(about["db_url"]) as book:
            released = book.find_notebook(about["notebook"], about["assignment"])
            points = {cell.name: cell.max_score for cell in released.grade_cells}
            place = len(notebook.cells)
            for source in reversed(released.source_cells):
                names = [name_of(cell) for cell in notebook.cells]
                if source.name in names:
                    place = names.index(source.name)
                elif source.locked or source.name in points:  # a stub would replace their function
                    notebook.cells.insert(place, as_released(source, points.get(source.name)))
        return notebook, resources


class ReleaseCopies(NbGraderPreprocessor):
    """Make an ordinary cell of a copy. nbgrader takes away its name, and then rejects it."""

    def preprocess_cell(self, cell: NotebookNode, resources: dict, index: int) -> Processed:
        if "grade_id" not in cell.metadata.get("nbgrader", {}):
            cell.metadata.pop("nbgrader", None)
        return cell, resources


class ForgiveWarnings(NbGraderPreprocessor):
    """Keep warnings as ordinary output, since nbgrader fails a test that writes to stderr."""

    def preprocess_cell(self, cell: NotebookNode, resources: dict, index: int) -> Processed:
        for output in cell.get("outputs", []):
            if output.output_type == "stream":
                output.name = "stdout"
        return cell, resources


class FlagForReader(NbGraderPreprocessor):
    """Leave to a reader each 0 that may be an accident, and not a wrong answer or a blank."""

    def preprocess(self, notebook: NotebookNode, resources: dict) -> Processed:
        about, work = resources["nbgrader"], [cell for cell in notebook.cells if is_work(cell)]
        whose = about["notebook"], about["assignment"], about["student"]
        with Gradebook(about["db_url"]) as book:
            for cell in filter(utils.is_grade, notebook.cells):
                grade = book.find_grade(name_of(cell), *whose)
                if work and grade.auto_score == 0 and (doubt := doubt_about(cell, work)):
                    grade.auto_score, grade.needs_manual_grade = None, True
                    if utils.is_solution(cell):  # nbgrader's says "No response."
                        book.find_comment(name_of(cell), *whose).auto_comment = None
                    self.log.warning("Read %s: %s. %s", about["student"], name_of(cell), doubt)
            book.db.commit()
        return notebook, resources


def doubt_about(failed: NotebookNode, work: list[NotebookNode]) -> str | None:
    """Why a cell's 0 cannot be trusted. The cell test-a-b tests a_b, which is in the cell a-b."""
    if utils.is_solution(failed):
        return "It is blank, but the answer may be in another cell or file."
    answer = name_of(failed).removeprefix("test-")
    function = answer.replace("-", "_")
    for cell in work:
        added = not name_of(cell) and re.search(r"(?m)^\s+return\b", cell.source)
        if added or name_of(cell) != answer and f"def {function}(" in cell.source:
            return f"Some of {function} may be in another cell."
    errors = {output.ename for output in failed.outputs if output.output_type == "error"}
    blank = errors == {"NotImplementedError"} and answer not in map(name_of, work)
    if not blank and errors != {"AssertionError"}:
        return f"The test of {function} could not finish: {', '.join(sorted(errors))}."
    return None


def as_released(source: SourceCell, points: float | None) -> NotebookNode:
    new = nbformat.v4.new_code_cell if source.cell_type == "code" else nbformat.v4.new_markdown_cell
    role = {"grade_id": source.name, "locked": source.locked, "solution": not source.locked}
    role |= {"grade": False} if points is None else {"grade": True, "points": points}
    return new(source.source, metadata={"nbgrader": role | {"schema_version": 3}})


def name_of(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_work(cell: NotebookNode) -> bool:
    """Whether the student added the cell or changed it."""
    return bool(cell.source.strip()) and not (name_of(cell) and is_untouched(cell))


def is_untouched(cell: NotebookNode) -> bool:
    return cell.metadata.nbgrader.get("checksum") == utils.compute_checksum(cell)


class Unclear(Exception):
    """Only the instructor can say what is to be marked."""


class Submission:
    """What one student handed in for one assignment, under whatever names."""

    def __init__(self, course: CourseDirectory, student: str, name: str) -> None:
        def place(step: str, whose: str) -> Path:
            return Path(course.format_path(step, whose, name), f"{name}.ipynb")

        self.student, self.name = student, name
        self.source = place(course.source_directory, ".")
        self.expected = place(course.submitted_directory, student)
        self.marked = place(course.autograded_directory, student)

    def file(self) -> Path | None:
        """The notebook to mark, known by its cells, or None if nothing was handed in."""
        folder = self.expected.parents[1]  # all that is the student's
        files, source = visible_files(folder), read(self.source)
        notebooks = {path: read(path) for path in files if is_notebook(path)}
        work = {path: work_in(each) for path, each in notebooks.items() if is_copy(each, source)}
        answered = [path for path in work if work[path]]
        if not answered:
            others = [path for path in files if path not in work and path.name != "timestamp.txt"]
            if strays := [path for path in others if self.may_be_in(path)]:
                names = ", ".join(repr(str(path.relative_to(folder))) for path in strays)
                raise Unclear(
                    f"{folder} holds no notebook with answers in the cells of {self.name}, but "
                    f"there may be some in {names}. Put them in a copy of the released notebook, "
                    "or move those files away."
                )
            if not work:
                return None
        if len({work[path] for path in answered}) > 1:
            names = " and ".join(repr(str(path.relative_to(folder))) for path in answered)
            raise Unclear(
                f"{folder} holds different answers to {self.name}, in {names}. "
                "Leave the one to be marked, and move the others away."
            )
        choices = answered or list(work)
        return self.expected if self.expected in choices else choices[0]

    def may_be_in(self, file: Path) -> bool:
        """Whether a file is named for the assignment, or defines one of its functions."""
        if self.name in str(file.relative_to(self.expected.parents[1])).lower():
            return True
        source, content = read(self.source), file.read_bytes()
        answers = [cell.source for cell in source.cells if name_of(cell) in questions_in(source)]
        return any(answer.splitlines()[0].encode() in content for answer in answers)

    def put_in_place(self) -> Path | None:
        """Copy the notebook to where nbgrader looks, overwriting nothing. Give the file copied."""
        file = self.file()
        if file is None or file == self.expected:
            return None
        self.expected.parent.mkdir(exist_ok=True)
        if self.expected.exists():
            aside = (self.expected.with_stem(f"{self.name} (not marked {n})") for n in count(1))
            taken = self.expected.samefile(file)  # Windows and macOS ignore a name's case
            moved = self.expected.rename(next(path for path in aside if not path.exists()))
            file = moved if taken else file
        shutil.copy(file, self.expected)
        return file

    def require_marks(self) -> None:
        if (file := self.file()) is None:
            return
        marked = [cell.source for cell in read(self.marked).cells] if self.marked.exists() else None
        if marked is None or not set(work_in(read(file))) <= set(marked):
            raise Unclear(
                f"{file} has not been marked. Run: "
                f'nbgrader autograde {self.name} --student "{self.student}" --force'
            )


def submissions(course: CourseDirectory) -> Iterator[Submission]:
    """Those that the command line asks for: by default, every student's to every assignment."""
    sources = Path(course.root, course.source_directory).glob(f"{course.assignment_id or '*'}/")
    students = Path(course.root, course.submitted_directory).glob(f"{course.student_id}/")
    for source, student in product(sorted(sources), sorted(students)):
        if (source / f"{source.name}.ipynb").exists():
            yield Submission(course, student.name, source.name)


def visible_files(folder: Path) -> list[Path]:
    """All but Jupyter's checkpoints and the other files and folders that start with a dot."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [folder / path for path in paths if not any(p.startswith(".") for p in path.parts)]


def is_notebook(path: Path) -> bool:
    """Browsers may add .json or .txt to a notebook's name."""
    name = path.name.lower()
    return ".ipynb" in name and name.endswith((".ipynb", ".json", ".txt"))


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise Unclear(
            f"{path} cannot be read as a notebook. Replace it or move it away."
        ) from error


def questions_in(source: NotebookNode) -> set[str]:
    tests = [cell for cell in source.cells if utils.is_grade(cell) and cell.cell_type == "code"]
    return {name_of(cell).removeprefix("test-") for cell in tests}


def is_copy(notebook: NotebookNode, source: NotebookNode) -> bool:
    """Whether it still has the answer cell or the test cell of any of the functions."""
    names = {name_of(cell).removeprefix("test-") for cell in notebook.cells}
    return bool(names & questions_in(source))


def work_in(notebook: NotebookNode) -> tuple[str, ...]:
    return tuple(cell.source for cell in notebook.cells if is_work(cell))


def find_notebooks(autograde: Autograde) -> None:
    """Before anything is marked, give each notebook its name, or say why that cannot be done."""
    unclear = False
    for submission in submissions(autograde.coursedir):
        try:
            if file := submission.put_in_place():
                autograde.log.warning("Copied %s to %s", file, submission.expected)
        except Unclear as reason:
            autograde.log.error(reason)
            unclear = True
    if unclear:
        autograde.log.error("Nothing was marked.")
        raise NbGraderException("It is not clear what to mark.")
    BaseConverter.init_notebooks(autograde)


class ExportWhenMarked(CsvExportPlugin):
    """nbgrader exports work that it has not marked as 0. Stop, or name what a reader owes."""

    def export(self, gradebook: Gradebook) -> None:
        names = self.assignment or [assignment.name for assignment in gradebook.assignments]
        students, reasons, chosen = [str(student) for student in self.student], [], []
        for submission in submissions(self.parent.coursedir):
            if submission.name in names and (not students or submission.student in students):
                chosen.append((submission.name, submission.student))
                try:
                    submission.require_marks()
                except Unclear as reason:
                    reasons.append(str(reason))
        if reasons:
            raise SystemExit("\n".join([*reasons, "Nothing was exported."]))
        super().export(gradebook)
        for name, student in chosen:
            if unread := unread_in(gradebook, name, student):
                waiting = f"{name} of {student}: {', '.join(unread)}"
                print(f"Not final. A reader has yet to mark {waiting}", file=sys.stderr)


def unread_in(gradebook: Gradebook, name: str, student: str) -> list[str]:
    try:
        grades = gradebook.find_submission_notebook(name, name, student).grades
    except MissingEntry:  # nothing was handed in
        return []
    return sorted(grade.name for grade in grades if grade.needs_manual_grade)


# nbgrader's own hook comes too late: after it has passed over a folder with no *.ipynb in it.
Autograde.init_notebooks = find_notebooks

sanitize = Autograde.sanitize_preprocessors.default()
sanitize.insert(sanitize.index(DeduplicateIds), PreferWrittenCopy)
sanitize.insert(sanitize.index(OverwriteCells), RestoreCells)
sanitize.insert(sanitize.index(CheckCellMetadata), ReleaseCopies)
autograde = Autograde.autograde_preprocessors.default()
autograde.insert(autograde.index(SaveAutoGrades), ForgiveWarnings)
autograde.insert(autograde.index(SaveAutoGrades) + 1, FlagForReader)

c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.CourseDirectory.course_id = "anomaly-detection"
c.ExecutePreprocessor.timeout = 120
c.ExecutePreprocessor.shutdown_kernel = "immediate"  # a graceful end sometimes prints a traceback
c.Autograde.sanitize_preprocessors = sanitize
c.Autograde.autograde_preprocessors = autograde
c.ExportApp.plugin_class = ExportWhenMarked
