"""Layers, optimizers and losses are parts: small frozen values with a name and a text form.

A part declares its fields, and its text, its validation and its widgets follow from them:
`conv 8x5x5 stride=2` is `Conv(filters=8, height=5, width=5, stride=2)`.
"""

import importlib
import pkgutil
import re
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from core.errors import InputError, explain

_TOKEN = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?|[a-z_]+\d*|[^\s=:()×*]")


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    name: ClassVar[str]
    """What users type. Defining a class with a name is all it takes to offer it."""
    title: ClassVar[str]
    """What users read."""
    aliases: ClassVar[tuple[str, ...]] = ()
    positional: ClassVar[int] = 0
    """How many of the first fields are written without their names."""
    listed: ClassVar[bool] = True
    """False keeps a special-purpose part out of menus."""

    @classmethod
    def kinds(cls, *, unlisted: bool = False) -> dict[str, type[Self]]:
        """Every part of this family, by name."""
        found: dict[str, type[Self]] = {}
        for child in cls.__subclasses__():
            if "name" in vars(child) and (child.listed or unlisted):
                found[child.name] = child
            found |= child.kinds(unlisted=unlisted)
        return found

    @classmethod
    def parse(cls, text: str) -> Self:
        """The part that `text` describes: a name, numbers in order, then `field=number` pairs."""
        kind, arguments = cls._named(text.strip().lower())
        arguments = re.sub(r"(?<=\d)\s*x\s*(?=\d)", " ", arguments)  # 8x5x5 is 8 5 5
        fields = iter(kind.model_fields)
        values: dict[str, Any] = {}
        tokens = iter(_TOKEN.findall(arguments))
        for token in tokens:
            if (named := "pad" if token == "padding" else token) in kind.model_fields:
                values[named] = next(tokens, "")
            elif not token[0].isalpha() and (field := next(fields, None)):
                values[field] = token
            else:
                raise InputError(
                    f"{kind.name} has no use for {token[:20]!r}. Its form is {kind.usage()!r}."
                )
        try:
            return kind.model_validate(values)
        except ValidationError as error:
            raise explain(error) from None

    @classmethod
    def _named(cls, text: str) -> tuple[type[Self], str]:
        """The kind whose name starts `text`, and the rest. "max-pool" spells "maxpool" too."""
        names = [
            (re.sub("[-_]", "", name), kind)
            for kind in cls.kinds(unlisted=True).values()
            for name in (kind.name, *kind.aliases)
        ]
        for letters, kind in sorted(names, key=lambda entry: -len(entry[0])):
            if match := re.match("[-_ ]?".join(letters) + "(?![a-z]|-[a-z])", text):
                return kind, text[match.end() :]
        raise InputError(
            f"There is no {cls.__name__.lower()} called {text.partition(' ')[0][:40]!r}. "
            f"Choose from {', '.join(cls.kinds())}."
        )

    @classmethod
    def usage(cls) -> str:
        """Such as `maxpool SIZE stride= pad=`."""
        names = list(cls.model_fields)
        leading = "x".join(name.upper() for name in names[: cls.positional])
        named = [f"{name}=" for name in names[cls.positional :]]
        return " ".join(filter(None, [cls.name, leading, *named]))

    def __str__(self) -> str:
        fields = list(type(self).model_fields.items())
        leading = "x".join(str(getattr(self, name)) for name, _ in fields[: self.positional])
        named = [
            f"{name}={getattr(self, name)}"
            for name, field in fields[self.positional :]
            if getattr(self, name)
            != field.get_default(call_default_factory=True, validated_data=vars(self))
        ]
        return " ".join(filter(None, [self.name, leading, *named]))


def import_all(package: str) -> None:
    """Import every file of a package, so that a new file there needs no line anywhere else."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")
