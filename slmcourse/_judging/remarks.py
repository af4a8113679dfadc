"""What is said about a task: a kind with fields, put into words only when it is shown."""

from pydantic import BaseModel, model_validator

_WORDS = {
    "text": "{text}",
    "undefined": "Your notebook does not define a function {task}.",
    "unattempted": "Not attempted: the function still raises NotImplementedError.",
    "unfinished": "It calls a function that still raises NotImplementedError{place}.",
    "stopped": "Your function was stopped: {cause}.",
    "ruled_out": "Your function calls {routine}, which this task rules out.",
    "too_many_calls": "It makes more than the {most} calls that this task allows for a case.",
    "raised": "Your function raised {error}{place}.",
    "MemoryError": "It asked for more memory than the limit allows.",
    "EOFError": "There is no keyboard for input() to read while grading.",
    "SystemExit": "It calls exit().",
    "PermissionError": "An answer may use only the files in its own folder.",
    "syntax_error": "SyntaxError{place}: {message}.",
    "stand_ins": "This task was graded with the reference version of {tasks} in place of yours, "
    "so that no fault there is charged to this task.",
    "statement_raised": "The code{place} raised {error}: {message}",
    "statement_stopped": "The code{place} was stopped: {message}",
    "failing_case": "{text}",
    "paste": "{text}",
    "hint": "{text}",
    "changed": "{text}",
    "changed_cost": "That costs {percent}% of this task's points.",
    "fails_visible": "It passes the hidden cases, but fails a check in the notebook, so it cannot "
    "earn full marks.",
    "warning_on_failure": "It also warns, perhaps of the cause: “{text}”",
    "no_failing_case": "It fails on the kinds of input marked above, but on none of the many "
    "public inputs that were tried. Ask your instructor.",
    "result": "Your result on the hidden problems: {measure} {result}. {standing}",
    "objection": "{text} Such a problem scores 0.",
    "failed_problem": "A problem on which your function fails scores 0.",
    "on_practice": "On a practice problem it raises {error}: {message}",
    "warning": "Your function gives a warning{quote}. The warning itself costs no points.",
}
EXPLAINED_ERRORS = ("MemoryError", "EOFError", "SystemExit", "PermissionError")


class Remark(BaseModel):
    kind: str
    fields: dict[str, str] = {}

    @classmethod
    def of(cls, kind: str, **fields: str) -> "Remark":
        return cls(kind=kind, fields=fields)

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, data: object) -> object:
        return {"kind": "text", "fields": {"text": data}} if isinstance(data, str) else data

    def __str__(self) -> str:
        return _WORDS[self.kind].format(**self.fields)
