"""Reads a YAML file into a group of settings, and names the place of any mistake."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from monitor.config.spelling import suggestion
from monitor.model.errors import UsageError

MAX_BYTES = 4 << 20
MAX_VALUES = 500_000
MAX_DEPTH = 20

Model = TypeVar("Model", bound=BaseModel)
Key = Sequence[str | int]


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text, so that `off`, `08` and `1:30` reach their setting as they were typed."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


class YamlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[tuple[str | int, ...], int] = {}
        try:
            with path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES:
                raise UsageError(f"{path}: over the limit of {MAX_BYTES >> 20} MiB")
            self.values = self._parse(content)
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}") from None
        except RecursionError:
            raise UsageError(f"{path}: nested over the limit of {MAX_DEPTH} levels") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise UsageError(f"{path}:{line}: not valid YAML: {_yaml_problem(error)}") from None
        except (yaml.YAMLError, ValueError) as error:
            raise UsageError(f"{path}: not YAML in UTF-8: {str(error).splitlines()[0]}") from None

    def place(self, key: Key) -> str:
        """The file, line and dotted name of a key."""
        prefixes = (tuple(key[:length]) for length in range(len(key), 0, -1))
        line = next((self._lines[prefix] for prefix in prefixes if prefix in self._lines), 1)
        return f"{self.path}:{line}: {'.'.join(str(part) for part in key if part != '[key]')}"

    def validate(self, model: type[Model], context: object = None) -> Model:
        try:
            return model.model_validate(self.values, context=context)
        except ValidationError as error:
            mistakes = (f"{self.place(detail['loc'])}: {problem(model, detail)}" for detail in mistakes_of(error))
            raise UsageError("\n".join(mistakes)) from None

    def _parse(self, content: bytes) -> dict[str, Any]:
        loader = _TextLoader(content)
        root = loader.get_single_node()
        if root is None or root.tag.endswith(":null"):
            return {}
        if not isinstance(root, yaml.MappingNode):
            raise UsageError(f"{self.path}: expected `key: value` lines at the top level")
        for visited, _ in enumerate(self._index(root, ())):
            if visited > MAX_VALUES:
                raise UsageError(f"{self.path}: over the limit of {MAX_VALUES:,} values once aliases are expanded")
        values: dict[str, Any] = _without_nulls(loader.construct_document(root))
        return values

    def _index(self, node: yaml.Node, key: tuple[str | int, ...]) -> Iterator[None]:
        """Note each key's line, yielding once per value so that the caller can stop an alias bomb."""
        if len(key) > MAX_DEPTH:
            raise RecursionError
        yield
        if isinstance(node, yaml.SequenceNode):
            for position, item in enumerate(node.value):
                self._lines[*key, position] = item.start_mark.line + 1
                yield from self._index(item, (*key, position))
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for name_node, value in node.value:
                name = name_node.value if isinstance(name_node, yaml.ScalarNode) else "?"
                self._lines[*key, name] = name_node.start_mark.line + 1
                if name in seen:
                    raise UsageError(f"{self.place((*key, name))}: set twice")
                if _lacks_a_colon(name_node, value):
                    advice = "put a space after its colon" if ":" in name else "write `key: value`, and a list in [ ]"
                    # It may hold a secret.
                    raise UsageError(f"{self.path}:{self._lines[*key, name]}: an entry in {{ }} has no value; {advice}")
                seen.add(name)
                yield from self._index(value, (*key, name))


def _lacks_a_colon(name: yaml.Node, value: yaml.Node) -> bool:
    """In braces, YAML takes `a:b` or a stray word for a key with no value."""
    between = (name.end_mark.buffer or "")[name.end_mark.pointer : value.start_mark.pointer]
    return value.value == "" and value.start_mark.pointer >= name.end_mark.pointer and ":" not in between


def mistakes_of(error: ValidationError) -> list[ErrorDetails]:
    """The first few, with unknown keys leading, since a misspelt key also shows up as a missing one."""
    return sorted(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")[:10]


def problem(model: type[BaseModel], detail: ErrorDetails) -> str:
    """Word one of pydantic's errors. Only a rejected choice is quoted here, since other values may be secrets."""
    match detail["type"]:
        case "extra_forbidden":
            return "unknown key" + _key_hint(model, detail["loc"])
        case "value_error":
            return str(detail["ctx"]["error"])
        case "literal_error":
            expected = detail["ctx"]["expected"]
            hint = suggestion(str(detail["input"]), expected.split("'")[1::2]) or f"; use {expected}"
            return f"{detail['input']!r} is not valid{hint}"
        case "model_type" | "dict_type":
            first = next(iter(_section_at(model, detail["loc"]).model_fields))
            example = f", such as `{first}:`" if detail["type"] == "model_type" else ""
            unseen = " (a no-break space follows a colon)" if ":\xa0" in str(detail["input"]) else ""
            return f"expected indented `key: value` lines here{example}{unseen}"
        case "tuple_type":
            return "expected a list here"
        case _:
            return detail["msg"].replace("Input should", "should").replace("Field required", "is required")


def _section_at(model: type[BaseModel], key: Key) -> type[BaseModel]:
    for part in key:
        if part in model.model_fields:
            model = _section_of(model.model_fields[str(part)].annotation) or model
    return model


def _key_hint(model: type[BaseModel], key: Key) -> str:
    section, name = _section_at(model, key[:-1]), str(key[-1])
    homes = (
        f"; it belongs under {home!r}"
        for home, field in model.model_fields.items()
        if (other := _section_of(field.annotation)) and name in other.model_fields
    )
    return (
        next(homes, "")
        or suggestion(name, section.model_fields)
        or f"; the keys here are {', '.join(section.model_fields)}"
    )


def _section_of(annotation: object) -> type[BaseModel] | None:
    candidates = (annotation, *get_args(annotation))
    return next((item for item in candidates if isinstance(item, type) and issubclass(item, BaseModel)), None)


def _without_nulls(value: Any) -> Any:
    """A key with no value, as commenting out its lines leaves it, means the default."""
    if isinstance(value, Mapping):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value if item is not None] if isinstance(value, list) else value


def _yaml_problem(error: yaml.MarkedYAMLError) -> str:
    text = str(error.problem)
    if "alias" in text or "alias" in str(error.context):
        return f"{text} (a glob that starts with * needs quotes)"
    if "mapping values" in text:
        return f"{text} (check the indentation, and quote a value that holds ': ')"
    return f"{text} (indent with spaces, not tabs)" if "\\t" in text else text
