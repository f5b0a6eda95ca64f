"""The one error that users are meant to read."""

from pydantic import ValidationError


class InputError(ValueError):
    """Something a user gave us can't be used. The message is one line that names the cause."""


def explain(error: ValidationError) -> InputError:
    """The first of pydantic's complaints, as one line that names the setting and its value."""
    problem = error.errors()[0]
    if isinstance(cause := problem.get("ctx", {}).get("error"), InputError):
        return cause
    setting = str(problem["loc"][0]).replace("_", " ") if problem["loc"] else "the content"
    setting = "the learning rate" if setting == "lr" else setting
    if problem["type"] == "missing":
        return InputError(f"A value for {setting} is missing.")
    if problem["type"] == "extra_forbidden":
        return InputError(f"There is no setting called {setting[:40]!r}.")
    complaint = problem["msg"].removeprefix("Input ").partition(", unable to")[0]
    return InputError(f"{setting.capitalize()} can't be {problem['input']!r:.40}: it {complaint}.")
