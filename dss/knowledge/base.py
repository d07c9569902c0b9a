"""A folder of YAML files to an immutable, validated knowledge base."""

import dataclasses
import functools
import graphlib
import hashlib
import math
import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from dss.errors import InputError, Problems, suggest
from dss.knowledge import blocks, journal, vocabulary
from dss.knowledge.blocks import PLACEHOLDER, Block, Entry, Output
from dss.knowledge.language import Parser, Word
from dss.knowledge.vocabulary import Key, Vocabulary
from dss.yaml_reader import as_map, as_text, name_of, parse_yaml

FORMAT_VERSION = 2
"""Files of format 1 are read as they are. Their folder is out of date, and `dss rules upgrade` renews it."""
MAX_RULES = 50_000
MAX_COMPLETIONS = 2048
"""The most combinations of missing deciding tests that a case may have to be evaluated over."""

VOCABULARY = "vocabulary.yaml"
REQUIRED = {"urgency": "highest", "pulpal": "only", "apical": "only", "antibiotics": "only"}
"""The outputs that every report holds, and how each is chosen."""

parse_cached = functools.lru_cache(maxsize=64)(parse_yaml)

_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "rules" if (_PACKAGE / "rules").is_dir() else _PACKAGE.parent / "rules"


@dataclasses.dataclass(frozen=True, eq=False)
class KnowledgeBase(Mapping[str, Block]):
    """The rule blocks by name, and the vocabulary that they speak."""

    vocabulary: Vocabulary
    blocks: Mapping[str, Block]
    texts: Mapping[str, str]
    """The files that it was read from, by name."""
    folder: Path
    version: int = FORMAT_VERSION
    """The format of its vocabulary."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __getitem__(self, name: str) -> Block:
        return self.blocks[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.blocks)

    def __len__(self) -> int:
        return len(self.blocks)

    def block(self, name: str) -> Block:
        """As `self[name]`, for a name that a user typed."""
        if name not in self.blocks:
            raise InputError(f"there is no rule block '{name}'{suggest(name, self.blocks)}")
        return self.blocks[name]

    @functools.cached_property
    def parsers(self) -> dict[str, Parser]:
        """What reads the conditions and conclusions of each block."""
        words, unused = self.vocabulary, Problems()
        scope = _scope(words, self.blocks.values(), unused)
        return {name: blocks.RuleReader(block, scope, words, unused).parser for name, block in self.blocks.items()}

    @functools.cached_property
    def digest(self) -> str:
        return fingerprint(self.texts)

    @functools.cached_property
    def owners(self) -> dict[str, Block]:
        """The block that concludes each output."""
        return {name: block for block in self.blocks.values() for name in block.results}

    def output(self, name: str) -> Output:
        return self.owners[name].results[name]

    @functools.cached_property
    def sayings(self) -> list[tuple[Block, Entry]]:
        """The rules that say something, in the order of a report."""
        blocks = sorted(self.blocks.values(), key=lambda block: block.order)
        return [(block, rule) for block in blocks for rule in block.rules if rule.says]

    @functools.cached_property
    def concluding(self) -> dict[str, list[Entry]]:
        """The rules that conclude each output."""
        rules: dict[str, list[Entry]] = {name: [] for name in self.owners}
        for rule in (rule for block in self.blocks.values() for rule in block.rules):
            for name in dict.fromkeys(conclusion.variable for conclusion in rule.conclusions):
                rules[name].append(rule)
        return rules

    @functools.cached_property
    def needs(self) -> dict[str, set[str]]:
        """The names that the rules for each output read."""
        needs = {}
        for name, block in self.owners.items():
            conditions = [rule.condition for rule in self.concluding[name]]
            needs[name] = block.reads(*conditions, *filter(None, [block.applies_if]))
        return needs

    @functools.cached_property
    def rests_on(self) -> dict[str, set[str]]:
        """The keys of the vocabulary that each name depends on, however indirectly."""
        keys = {name: {name} for name in self.vocabulary.inputs}
        for name in self.order:
            keys[name] = set().union(*(keys[need] for need in self.needs[name]))
        return keys

    def upstream(self, names: Collection[str]) -> set[str]:
        """`names`, and all that their rules read, however indirectly."""
        found = set(names)
        for name in reversed(self.order):
            if name in found:
                found |= self.needs[name]
        return found

    @functools.cached_property
    def names_read(self) -> set[str]:
        """Every name that some rule asks about or quotes."""
        quoted = (PLACEHOLDER.findall(rule.say) for _, rule in self.sayings)
        return set().union(*self.needs.values(), *(block.reads(r.condition) for block, r in self.sayings), *quoted)

    @functools.cached_property
    def order(self) -> list[str]:
        """The outputs, each after those that it reads."""
        return [name for name in graphlib.TopologicalSorter(self.needs).static_order() if name in self.owners]


def rules_folder(folder: str | Path | None = None) -> Path:
    """`folder`, else `$DSS_RULES`, else the shipped rules."""
    return Path(folder or os.environ.get("DSS_RULES") or SHIPPED)


def read_files(folder: Path) -> dict[str, str]:
    """The text of each YAML file in `folder`, by name."""
    if not (folder / VOCABULARY).is_file():
        raise InputError(f"{folder}: is not a rules folder: it has no {VOCABULARY}; 'dss rules init' makes one")
    return journal.read_folder(folder)


def fingerprint(texts: Mapping[str, str]) -> str:
    """SHA-256 of the files, whatever their line ends."""
    parts = (f"{name}\0{text}\0".replace("\r\n", "\n") for name, text in sorted(texts.items()))
    return hashlib.sha256("".join(parts).encode()).hexdigest()


def holds_cases(file_name: str) -> bool:
    """Whether a file of a rules folder holds test cases, not a block."""
    return file_name.lower().startswith("cases")


def load_rules(folder: str | Path | None = None) -> KnowledgeBase:
    """Read the rules in `folder` (default: `$DSS_RULES`, else the shipped ones). The error lists every problem."""
    folder = rules_folder(folder)
    return parse_once(read_files(folder), folder)


def parse_once(texts: Mapping[str, str], folder: Path) -> KnowledgeBase:
    """As `parse_rules`, but the same files give the same object, so that work on it can be cached too."""
    return _parse_once(tuple(texts.items()), folder)


@functools.lru_cache(maxsize=4)
def _parse_once(texts: tuple[tuple[str, str], ...], folder: Path) -> KnowledgeBase:
    return parse_rules(dict(texts), folder)


def parse_rules(texts: Mapping[str, str], folder: Path = Path()) -> KnowledgeBase:
    """The same from files in memory. `folder` is only for the messages."""
    problems, documents, heads = Problems(), {}, dict[str, Block]()
    for name, text in texts.items():
        if not holds_cases(name):
            settings = vocabulary.SETTINGS if name == VOCABULARY else blocks.SETTINGS
            with problems.at(None):
                documents[name] = read_document(text, str(folder / name), settings)
    problems.raise_any()

    problems.source = str(folder / VOCABULARY)
    with problems.at(None):
        document = documents.pop(VOCABULARY, {})
        words, version = vocabulary.read_vocabulary(document, problems), int(document["version"])
        if version < FORMAT_VERSION:
            words = words.described_as(_shipped_vocabulary())
        _check_completions(words)
    for name, document in documents.items():
        problems.source = str(folder / name)
        with problems.at(None):
            if any(head.name == Path(name).stem for head in heads.values()):
                raise InputError("another file has the same name")
            heads[name] = blocks.read_head(Path(name).stem, document, problems)
    problems.raise_any()

    scope = _scope(words, heads.values(), problems)
    found, count = {}, 0
    for name, head in heads.items():
        problems.source = head.file
        with problems.at(None):
            if (count := count + len(documents[name].get("rules", {}))) > MAX_RULES:
                raise InputError(f"the knowledge base has more than {MAX_RULES:,} rules")
            found[head.name] = replace(head, **blocks.RuleReader(head, scope, words, problems).read(documents[name]))
    base = KnowledgeBase(words, found, dict(texts), folder, version)
    _check_outputs(base, problems)
    if problems and version == FORMAT_VERSION:
        _blame_missing_files(texts, folder, problems)
    problems.raise_any()
    return base


def parse_shared(text: str, source: str) -> Any:
    """The YAML of a rule file. An edit leaves most files alone, so callers share one tree and must not change it."""
    try:
        return parse_cached(text, "")
    except InputError:
        return parse_yaml(text, source)  # raises the same error, with the file's name


def read_document(text: str, source: str, settings: Collection[str]) -> dict[str, Any]:
    """The top level of a stored file, once its format version is known to be ours."""
    tree, problems = parse_shared(text, source), Problems()
    problems.source = source
    with problems.at(tree):
        version = as_text(as_map(tree).get("version", ""))
        if not version:
            raise InputError(f"expected 'version: {FORMAT_VERSION}' at the top of the file")
        if version not in map(str, range(1, FORMAT_VERSION + 1)):
            raise InputError(f"format version {version[:20]} is not known; this dss reads up to {FORMAT_VERSION}")
        document = as_map(tree, settings)
    problems.raise_any()
    return document


@functools.cache
def _shipped_vocabulary() -> Vocabulary:
    text = (SHIPPED / VOCABULARY).read_text(encoding="utf-8")
    return vocabulary.read_vocabulary(read_document(text, VOCABULARY, vocabulary.SETTINGS), Problems())


def _word(key: Key) -> Word:
    terms = (*(key.number.terms if key.number else key.values), "known", "unknown")
    return Word(terms, bool(key.number), (name_of(key.label), *key.names), key.synonyms)


def _scope(words: Vocabulary, heads: Collection[Block], problems: Problems) -> dict[str, Word]:
    scope = {name: _word(key) for name, key in words.inputs.items()}
    for head in heads:
        problems.source = head.file
        for name, output in head.results.items():
            with problems.at(output):
                if name in scope:
                    raise InputError(f"the name '{name}' is already in use in the vocabulary or another block")
                scope[name] = output.readings
    numbers = [name for name, word in scope.items() if word.numeric]
    for head in heads:
        problems.source = head.file
        for column in head.columns.values():
            with problems.at(column):
                if column.source not in numbers:
                    hint = suggest(column.source, numbers)
                    raise InputError(f"expected 'from:' a number, a fact or a score, found '{column.source}'{hint}")
    return scope


def _blame_missing_files(texts: Mapping[str, str], folder: Path, problems: Problems) -> None:
    """Where a file's facts are missed all over the other files, one line on that file takes the place of the many."""
    for name, text in read_files(SHIPPED).items():
        if name not in texts and not holds_cases(name):
            outputs = as_map(parse_yaml(text, name).get("outputs"))
            rest = [each for each in problems if not any(f"'{output}'" in each.message for output in outputs)]
            if len(rest) < len(problems):
                problems[:], problems.source = rest, str(folder / name)
                problems.add("is missing, and other files need what it concludes; put it back under this name")


def _check_completions(words: Vocabulary) -> None:
    sizes: dict[str, int] = {}
    for key in words.keys.values():
        if key.role == "deciding":
            sizes[key.group or key.name] = max(sizes.get(key.group or key.name, 0), len(key.alternatives))
    if (count := math.prod(sizes.values())) > MAX_COMPLETIONS:
        raise InputError(f"the deciding tests make {count:,} combinations, over the limit of {MAX_COMPLETIONS:,}")


def _check_outputs(base: KnowledgeBase, problems: Problems) -> None:
    for name, kind in REQUIRED.items():
        if name not in base.owners or base.output(name).kind != kind:
            problems.source = str(base.folder)
            problems.add(f"no block has the output '{name}', with values and 'choose: {kind}'")
    facts = [name for name in base.owners if base.output(name).kind == "fact"]
    for key in base.vocabulary.calculated.values():
        if (fact := key.on_another_tooth) and fact not in facts:
            problems.source = str(base.folder / VOCABULARY)
            problems.add(f"'{fact}' is no fact that a block concludes{suggest(fact, facts)}", key.line, rule=key.name)
    try:
        base.order  # noqa: B018
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        problems.source = base.owners[cycle[0]].file
        found = f"these outputs form a cycle, each needing the next: {' -> '.join(cycle)}"
        problems.add(found, base.output(cycle[0]).line, "cycle")
