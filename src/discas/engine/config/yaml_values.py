"""YAML read into plain values that remember their file and line."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import yaml

from discas.core import limits
from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.storage.files import read_text


@dataclass(frozen=True)
class Origin:
    """Where a value was given: a line of a file, or an option of the command line."""

    place: Path | str | None = None
    line: int | None = None

    @property
    def folder(self) -> Path:
        """What relative paths start from."""
        return self.place.absolute().parent if isinstance(self.place, Path) else Path.cwd()

    def error(self, message: str) -> ConfigurationError:
        return ConfigurationError(message, self.place, self.line)


class Entries(dict[str, Any]):
    """A YAML mapping, with the origin of itself and of each key."""

    def __init__(self, origin: Origin) -> None:
        super().__init__()
        self.origin = origin
        self.origins: dict[str, Origin] = {}

    def allow_only(self, *keys: str) -> None:
        for key in self:
            if key not in keys:
                raise self.origins[key].error(unknown_name("key", key, keys))

    def text(self, key: str, default: str | None = None) -> str:
        value = self.get(key)
        if value is None and default is not None:
            return default
        if value is None:
            raise self.origins.get(key, self.origin).error(f"`{key}` is missing.")
        if not isinstance(value, str):
            raise self.origins[key].error(f"`{key}` must be text, not {value!r}.")
        return value

    def mapping(self, key: str) -> "Entries":
        value = self.get(key)
        if value is None:
            return Entries(self.origin)
        if not isinstance(value, Entries):
            raise self.origins[key].error(f"`{key}` must be a mapping, such as {{name: value}}.")
        return value

    def mappings(self, key: str) -> list["Entries"]:
        value = self.get(key) or []
        if not isinstance(value, list) or not all(isinstance(item, Entries) for item in value):
            raise self.origins[key].error(
                f"`{key}` must be a list of mappings, such as [{{use: NAME}}]."
            )
        return value


_TAG: Final = "tag:yaml.org,2002:"
_EXPONENT: Final = re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+")


class _Builder:
    """Builds values from nodes, within the limits, which also stop an alias that holds itself."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.values = 0
        self.scalars = yaml.constructor.SafeConstructor()

    def at(self, mark: Any) -> Origin:
        in_file = isinstance(self.origin.place, Path) and mark is not None
        return Origin(self.origin.place, mark.line + 1) if in_file else self.origin

    def check_depth(self, depth: int, mark: Any) -> None:
        if depth > limits.MAX_YAML_DEPTH:
            raise self.at(mark).error(
                f"the YAML is nested deeper than the limit of {limits.MAX_YAML_DEPTH} levels."
            )

    def build(self, node: yaml.Node, depth: int = 0) -> Any:
        self.check_depth(depth, node.start_mark)
        self.values += 1
        if self.values > limits.MAX_YAML_VALUES:
            raise self.at(node.start_mark).error(
                f"the YAML holds more than the limit of {limits.MAX_YAML_VALUES:,} values."
            )
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, depth)
        # YAML 1.2's scalars: `no` is Norwegian, 1e-3 is a number, and dates are text.
        if node.tag == _TAG + "bool" and node.value.lower() not in ("true", "false"):
            return node.value
        if node.tag in (_TAG + "timestamp", _TAG + "value"):
            return node.value
        if not getattr(node, "style", None) and _EXPONENT.fullmatch(node.value):
            return float(node.value)
        return self.scalars.construct_object(node)

    def mapping(self, node: yaml.MappingNode, depth: int) -> Entries:
        entries = Entries(self.at(node.start_mark))
        for key, value in node.value:
            origin = self.at(key.start_mark)
            if not isinstance(key, yaml.ScalarNode):
                raise origin.error("a key must be a plain name.")
            if key.value in entries:
                raise origin.error(f"`{key.value}` is given twice. Remove one.")
            entries[key.value] = self.build(value, depth + 1)
            entries.origins[key.value] = origin
        return entries


def _may_be_deep(text: str) -> bool:
    """Each level needs one of these marks, and the composer takes a hundred levels with ease."""
    return sum(map(text.count, "[{-:?")) > 100


def parse_yaml(text: str, origin: Origin) -> Any:
    builder = _Builder(origin)
    try:
        depth = 0
        # The composer recurses, so the depth is checked before it starts.
        for event in yaml.parse(text, yaml.SafeLoader) if _may_be_deep(text) else ():
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            builder.check_depth(depth, event.start_mark)
        root = yaml.compose(text, yaml.SafeLoader)
        return None if root is None else builder.build(root)
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise builder.at(error.problem_mark).error(f"not valid YAML: {cause}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise origin.error(f"not valid YAML: {str(error).splitlines()[0]}.") from None


def read_yaml(path: Path) -> Entries:
    """A file that holds one mapping."""
    if path.is_file() and path.stat().st_size > limits.MAX_YAML_BYTES:
        raise ConfigurationError(
            f"the file is larger than the limit of {limits.MAX_YAML_BYTES:,} bytes for YAML.", path
        )
    try:
        text = read_text(path)
    except InputError as error:
        # The hint that follows is about --encoding, which is for documents.
        raise ConfigurationError(str(error).partition(", or name its encoding")[0]) from None
    content = parse_yaml(text, Origin(path))
    if not isinstance(content, Entries):
        raise ConfigurationError("expected a YAML mapping, with lines like `key: value`.", path, 1)
    return content


def plain(value: Any) -> Any:
    """A value without its origins."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value
