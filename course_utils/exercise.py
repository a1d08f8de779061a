"""Checked exercises and quizzes: the mechanism only. The content is in `notebooks/exercises`."""

import ast
import inspect
import reprlib
import traceback
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from IPython.display import Markdown, display
from IPython.utils.capture import capture_output
from jupyterquiz import display_quiz

Function = Callable[..., Any]


@dataclass(frozen=True)
class Exercise:
    """A function for the student to write. Build one with the `exercise` decorator."""

    answer: Function
    cases: Sequence[tuple]
    clue: str
    moral: str | Callable[[Function], str]
    mistakes: Mapping[str, Function] = field(repr=False)
    judge: Callable[..., str | None] | None

    def check(self, attempt: Function) -> None:
        """Run `attempt` on several inputs and say how it did. A wrong answer raises nothing."""
        print(self.verdict(attempt))

    def hint(self) -> None:
        """Show a nudge in the right direction."""
        print(f"Hint: {self.clue}")

    def solution(self) -> None:
        """Show the worked solution."""
        display(Markdown(f"```python\n{self.source}\n```"))

    @property
    def source(self) -> str:
        """The code of the solution, without its decorator."""
        text = inspect.getsource(self.answer)
        return "\n".join(text.splitlines()[ast.parse(text).body[0].lineno - 1 :])

    def verdict(self, attempt: Function) -> str:
        """What `check` prints."""
        name = self.answer.__name__
        if not callable(attempt):
            return f"Pass the function itself, without calling it: ex.{name}.check({name})"
        try:
            results = [_call(attempt, case) for case in self.cases]
            if all(result is None or result is ... for result in results):
                return (
                    f"Not solved yet: {name} returns nothing. The lesson runs on without it.\n"
                    f"For help, run ex.{name}.hint() or ex.{name}.solution() in a new cell."
                )
            if fault := self._fault(results):
                return f"Not yet. {fault}"
            return f"Correct. {self._conclude(attempt)}"
        except Exception as error:  # whatever the student's code does, Run All goes on
            return f"Not yet. {_describe_error(error, attempt)}"

    def _conclude(self, attempt: Function) -> str:
        """The moral. An experiment sees the results as arrays, since a list is as right."""
        if isinstance(self.moral, str):
            return self.moral
        return self.moral(lambda *case: np.asarray(attempt(*case)))

    def _fault(self, results: list[Any]) -> str | None:
        """The first thing wrong with the results: a known mistake by name, or else the facts."""
        faults = [self._compare(result, case) for result, case in zip(results, self.cases)]
        if not any(faults):
            return None
        for advice, mistake in self.mistakes.items():
            if all(_same(got, _call(mistake, case)) for got, case in zip(results, self.cases)):
                return advice
        return next(filter(None, faults))

    def _compare(self, result: Any, case: tuple) -> str | None:
        if self.judge:
            return self.judge(result, *case)
        if _same(result, expected := _call(self.answer, case)):
            return None
        names = inspect.signature(self.answer).parameters
        given = ", ".join(f"{name} = {_brief(value)}" for name, value in zip(names, case))
        found = f"For {given}\n  expected {_brief(expected)}\n  but got  {_brief(result)}"
        if np.shape(result) != np.shape(expected):
            return f"The shape should be {np.shape(expected)}, not {np.shape(result)}. {found}"
        return found


def exercise(
    *,
    cases: Sequence[tuple],
    hint: str,
    moral: str | Callable[[Function], str],
    mistakes: Mapping[str, Function],
    judge: Callable[..., str | None] | None = None,
) -> Callable[[Function], Exercise]:
    """Make an exercise of the function that solves it.

    Args:
        cases: The arguments that an attempt is tried on, smallest first.
        hint: What `hint` shows.
        moral: What a correct answer is told, or a function that runs an experiment with the
            student's function and reports it.
        mistakes: Advice, each with a wrong solution. An attempt that equals one gets its advice.
        judge: Where many answers are right: takes a result and its case, and names any fault.

    >>> @exercise(cases=[([1, 3],)], hint="Divide.", moral="", mistakes={"That is a sum.": sum})
    ... def mean(values):
    ...     return sum(values) / len(values)
    >>> mean.check(lambda values: values[0] + values[1])
    Not yet. That is a sum.
    """
    return lambda answer: Exercise(answer, cases, hint, moral, mistakes, judge)


def _call(function: Function, case: tuple) -> Any:
    with np.errstate(all="ignore"):
        return function(*deepcopy(case))


def _same(got: Any, expected: Any) -> bool:
    if np.shape(got) != np.shape(expected) or np.asarray(got).dtype.kind not in "biuf":
        return False
    return np.allclose(got, expected, rtol=1e-5, atol=1e-7, equal_nan=True)


def _brief(value: Any) -> str:
    if np.size(value) > 12:
        return f"<shape {np.shape(value)}, starting {_brief(np.ravel(value)[:4])}>"
    values = np.asarray(value)
    return (
        reprlib.repr(values.tolist()) if values.dtype.kind != "f" else str(values.round(4).tolist())
    )


def _describe_error(error: Exception, attempt: Function) -> str:
    file = getattr(getattr(attempt, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    cause = f"{type(error).__name__}: {error}"
    if not own:
        return f"The check could not use your function or its result ({cause})."
    return f"Line {own[-1].lineno} of your code raised {cause}\n    {own[-1].line}"


@dataclass(frozen=True)
class Quiz:
    """Questions, each with its answers and their explanations. The right answer comes first."""

    questions: Mapping[str, Mapping[str, str]]

    def show(self) -> None:
        """Show the quiz. A stored notebook keeps only its plain form, with the answers folded."""
        display({"text/html": self.html(), "text/markdown": self.markdown()}, raw=True)

    def html(self) -> str:
        """The quiz with buttons, in shuffled order. This needs a running IPython."""
        questions = [
            {
                "type": "multiple_choice",
                "question": question,
                "answers": [
                    {"answer": answer, "correct": i == 0, "feedback": _feedback(why, i == 0)}
                    for i, (answer, why) in enumerate(answers.items())
                ],
            }
            for question, answers in self.questions.items()
        ]
        with capture_output() as shown:
            display_quiz(questions, max_width=760)
        box, script = (output.data for output in shown.outputs)
        code = script["application/javascript"]
        return f"{box['text/html']}</div><script>(() => {{{code}}})()</script>"

    def markdown(self) -> str:
        """The quiz without buttons, in alphabetical order."""
        lines = []
        for question, answers in self.questions.items():
            lines += [f"**{question}**", ""]
            for answer in sorted(answers):
                why = _feedback(answers[answer], answer == next(iter(answers)))
                lines += [f"<details><summary>{answer}</summary>{why}</details>"]
            lines += [""]
        return "\n".join(lines)


def _feedback(why: str, right: bool) -> str:
    return f"{'Yes' if right else 'No'}. {why}"
