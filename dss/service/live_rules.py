"""The rules in force, kept in step with their folder."""

import threading
from dataclasses import dataclass
from pathlib import Path

import dss
from dss import workbench
from dss.knowledge.base import SHIPPED, parse_once, rules_folder
from dss.service.guard import log

POLL_SECONDS = 0.5
NOTICE = "The rule files on disk cannot be used, so the last good rules are still in force."


@dataclass(frozen=True)
class InForce:
    """A request reads this once, so it sees the old rules or the new and never a mixture."""

    diagnoser: dss.Diagnoser
    fault: str = ""
    """Why the files on disk are not the ones in force."""

    @property
    def notice(self) -> str | None:
        return NOTICE if self.fault else None


class LiveRules:
    def __init__(self, folder: str | Path | None, host: dss.Host) -> None:
        self.folder = rules_folder(folder)
        self.shipped = self.folder.resolve() == SHIPPED.resolve()
        self.now = InForce(dss.Diagnoser(self.folder, host))
        self._seen: dict[str, str] | str = dict(self.now.diagnoser.base.texts)
        self._host, self._lock = host, threading.Lock()

    def reload(self) -> InForce:
        """Put the files on disk in force, or keep the last good rules and say why."""
        with self._lock:
            if (found := self._look()) != self._seen:
                self._seen, self.now = found, self._load(found)
                if self.now.fault:
                    log.warning("%s\n%s", NOTICE, self.now.fault)
                else:
                    log.info("Rules %s are in force.", self.now.diagnoser.base.digest[:12])
            return self.now

    def watch(self, stop: threading.Event) -> None:
        """Reload when the files have changed and then been still for one look, since copying them takes a while."""
        before = self._seen
        while not stop.wait(POLL_SECONDS):
            if (found := self._look()) == before != self._seen:
                self.reload()
            before = found

    def _look(self) -> dict[str, str] | str:
        """The files, or why they cannot be read."""
        try:
            return workbench.read_files(self.folder)
        except (dss.InputError, OSError) as error:
            return str(error)

    def _load(self, found: dict[str, str] | str) -> InForce:
        if isinstance(found, str):
            return InForce(self.now.diagnoser, found)
        try:
            return InForce(dss.Diagnoser(parse_once(found, self.folder), self._host))
        except Exception as error:  # whatever a file holds, the watcher must outlive it
            return InForce(self.now.diagnoser, str(error) or type(error).__name__)
