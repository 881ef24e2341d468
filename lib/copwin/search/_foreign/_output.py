"""What a solver writes: plans, which are checked and scored, and a log, which is kept short."""

import codecs
import json
import re
import sys
from math import inf
from typing import Any

from ..._errors import InputError
from ..._messages import within
from ...problem import Plan, plan_states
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
                raise InputError(f"the solver's upper_bound is no number: {claim!r:.40}")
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
        states = max(len(searcher.kind.ends) for searcher in core.searchers)

        def named(entry: Any, depth: int = 0) -> Any:
            if isinstance(entry, list) and depth < 2:
                return [named(each, depth + 1) for each in entry]
            if entry is not None and (type(entry) is not int or not 0 <= entry < states):
                raise InputError(f"{entry!r:.40} is no index from 0 to {states - 1}")
            return None if entry is None or entry >= core.size else problem.vertices[entry]

        keys = message.keys() & {"path", "paths", "start", "starts"}
        return plan_states(problem, {key: named(message[key]) for key in keys}, core)
