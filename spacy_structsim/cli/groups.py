"""Options that several commands share are declared once, as the fields of a dataclass.

@dataclass
class OutputOptions:
    path: Annotated[str | None, typer.Option("--output")] = None

def score(file: str, *, output: OutputOptions): ...  # structsim score FILE --output PATH
"""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any

__all__ = ["with_groups"]


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it, with an option for each field of a dataclass parameter."""
    groups: dict[str, tuple[Any, list[str]]] = {}
    flat: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if is_dataclass(group := parameter.annotation):
            fields = inspect.signature(parameter.annotation).parameters
            groups[name] = group, list(fields)
            flat += fields.values()
        else:
            flat.append(parameter)

    @wraps(command)
    def run(**values: Any) -> None:
        made = {name: group(*map(values.pop, keys)) for name, (group, keys) in groups.items()}
        command(**values, **made)

    signature = inspect.Signature([x.replace(kind=x.KEYWORD_ONLY) for x in flat])
    vars(run)["__signature__"] = signature
    run.__annotations__ = {x.name: x.annotation for x in flat}
    return run
