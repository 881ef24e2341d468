"""What a solver writes: plans, which are checked and scored, and a log, which is kept short."""

import codecs
import json
import re
import sys
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import Any

from ..._errors import InputError
from ..._messages import within
from ...problem import Kind, Plan, plan_states
from .._meter import Meter
from .._result import Incumbent

LOG_BYTES = 20_000
"""So much is kept of a log's beginning, and as much of its end."""
FAILURE = "copwin_failure"
"""The key under which a function's process says why it ends."""
_LONGEST_LINE = 16_000_000
_KEYS = {"path", "paths", "upper_bound"}
_MESSAGE = re.compile(rb'^[ \t]*\{.*"(?:paths?|upper_bound|copwin_failure)".*\n', re.MULTILINE)


class Log:
    """Passes the beginning on to standard error at once, and the end on closing."""

    def __init__(self) -> None:
        self._size, self._tail = 0, b""
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode

    def write(self, data: bytes) -> None:
        data = data.replace(b"\r\n", b"\n")  # On Windows, standard error adds its own.
        if self._size < LOG_BYTES:
            sys.stderr.write(self._decode(data[: LOG_BYTES - self._size]))
        self._size += len(data)
        self._tail = (self._tail + data[-LOG_BYTES:])[-LOG_BYTES:]

    def close(self) -> None:
        if (unseen := self._size - LOG_BYTES) > LOG_BYTES:
            sys.stderr.write(f"\n[{unseen - LOG_BYTES:,} bytes left out]\n")
        if unseen > 0:
            sys.stderr.write(self._decode(self._tail[-unseen:]))

    @property
    def last_words(self) -> str:
        """The last line, to end a message with."""
        lines = self._tail.decode(errors="replace").strip().splitlines()
        return f"; its last line was: {lines[-1].strip()[-300:]}" if lines else ""


class Plans:
    """Splits a stream into messages and log, and offers the plans to a meter."""

    def __init__(self, meter: Meter, log: Log) -> None:
        self.meter, self.log = meter, log
        self.count = 0
        self._unfinished = bytearray()
        self._last = b""

    def messages_in(self, data: bytes) -> list[bytes]:
        """The lines that `data` completes and that may hold a plan or a bound."""
        lines, newline, rest = data.rpartition(b"\n")
        text = b""
        if newline or len(self._unfinished) > _LONGEST_LINE:
            text, self._unfinished = bytes(self._unfinished + lines + newline), bytearray()
        self._unfinished += rest
        if not newline or b"{" not in text:
            self.log.write(text)
            return []
        self.log.write(_MESSAGE.sub(b"", text))
        return _MESSAGE.findall(text)

    def last_messages(self) -> list[bytes]:
        """The same for a last line that has no end."""
        return self.messages_in(b"\n") if self._unfinished else []

    def take(self, line: bytes, seconds: float) -> None:
        """Check and score a message that came at this time."""
        if line == self._last:
            return
        self._last, meter = line, self.meter
        try:
            message = json.loads(line)
        except (ValueError, RecursionError) as error:
            if re.match(rb'\s*\{\s*"(paths?|starts?|upper_bound)"', line):
                raise InputError(f"the solver's plan is not valid JSON: {error}") from None
            message = {}
        if FAILURE in message:
            raise InputError(str(message[FAILURE]))
        if not message.keys() & _KEYS:
            self.log.write(line)
        if (claim := message.get("upper_bound")) is not None and claim != inf:
            if type(claim) not in (int, float) or not abs(claim) < 1e300:
                raise InputError(f"the solver's upper_bound is not a number: {claim!r:.40}")
            known = meter.claimed_bound
            meter.claimed_bound = float(claim if known is None else min(known, claim))
        if message.keys() & {"path", "paths"}:
            with within("the solver's plan is illegal"):
                plan = self._states(message)
            self.count += 1
            if (value := meter.core.value(plan)) > meter.value:
                meter.note(Incumbent(value, 0, 0, 0, seconds), plan)

    def _states(self, message: dict[str, Any]) -> Plan:
        problem, core = self.meter.problem, self.meter.core
        starts = message.keys() & {"start", "starts"}
        given = {key: _renamed(message[key], problem.vertices) for key in starts}
        for key in message.keys() & {"path", "paths"}:
            rows = message[key]
            if not isinstance(rows, list) or not any(isinstance(row, list) for row in rows):
                given[key] = self._path(rows, core.searchers[0].kind)
            elif len(rows) != len(core.searchers):
                given[key] = rows  # which is refused for its length
            else:
                team = zip(rows, core.searchers, strict=True)
                given[key] = [self._path(row, searcher.kind) for row, searcher in team]
        return plan_states(problem, given, core)

    def _path(self, states: Any, kind: Kind) -> Any:
        """A path of states in the names of vertices."""
        vertices = self.meter.problem.vertices
        path = _renamed(states, vertices, kind.sites.searches)
        if kind.memory and isinstance(states, list):
            # Vertices printed in place of states would otherwise pass for some other path.
            for step, (tail, head) in enumerate(pairwise([None, *states]), start=1):
                is_move = tail is None or head is None or kind.moves[tail, head]
                if not is_move or (head is not None and head < len(vertices)):
                    raise InputError(f"step {step}: no move leads to the state {head}")
        return path


def _renamed(given: Any, vertices: Sequence[Any], searches: Any = None) -> Any:
    """An index, or a list of them, as names. `searches` has the vertex that each stands for."""
    searches = range(len(vertices)) if searches is None else searches

    def named(entry: Any) -> Any:
        if entry is not None and (type(entry) is not int or not 0 <= entry < len(searches)):
            raise InputError(f"{entry!r:.40} is not an index from 0 to {len(searches) - 1}")
        return None if entry is None or searches[entry] < 0 else vertices[searches[entry]]

    return list(map(named, given)) if isinstance(given, list) else named(given)
