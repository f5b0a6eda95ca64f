"""What the name of a file, a folder or an array says about its content."""

import re
from enum import IntEnum


class Role(IntEnum):
    """In the order in which a `Dataset` holds them."""

    TRAIN = 0
    VALIDATION = 1
    TEST = 2


_ROLES = {
    Role.TEST: re.compile(r"\b([xy]?)(?:test(?:ing)?|t 10 k)(?=([xy]|set|data)?\b)"),
    Role.VALIDATION: re.compile(r"\b([xy]?)val(?:id(?:ation)?)?(?=([xy]|set|data)?\b)"),
    Role.TRAIN: re.compile(r"\b([xy]?)train(?:ing)?(?=([xy]|set|data)?\b)"),
}
_LABEL = re.compile(
    r"\b(y|labels?|lbls?|targets?|class(es)?|category|digit|character|letter)\b"
    r"(?!.*\b(x|images?|pixels?)\b)"
)


def words(name: str) -> str:
    """`trainImages-idx3` becomes `train images idx 3`."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", name)).lower()


def role_of(name: str) -> Role | None:
    return next((role for role, pattern in _ROLES.items() if pattern.search(words(name))), None)


def within(file_name: str, name: str) -> str:
    """An array's name, with its file's role if it has none: `x` in test.npz is `test x`."""
    role = role_of(file_name)
    return name if role is None or role_of(name) is not None else f"{role.name.lower()} {name}"


def means_labels(name: str) -> bool:
    """`label`, `y_test`, `trainY` and the like."""
    rest = words(name)
    for pattern in _ROLES.values():
        rest = pattern.sub(r"\1 ", rest)
    return bool(_LABEL.search(rest))


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts `class2` before `class10`."""
    pieces = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(piece) if position % 2 else piece for position, piece in enumerate(pieces)]
