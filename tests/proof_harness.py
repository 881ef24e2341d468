"""Reads and writes proof files as docs/proofs.md describes them, and loads the checker as text."""

import json
import sys
import traceback
from io import BytesIO
from pathlib import Path
from types import ModuleType
from zipfile import ZIP_DEFLATED, ZipFile

import copwin.verify

END, COVER, SIGNED, PATCH, CUT = range(5)
FOLDER = Path(copwin.verify.__file__).parent
SOURCES = {
    name: (FOLDER / f"{name}.py").read_text("utf-8") for name in ("_network", "_rules", "_proof")
}


def encoded(numbers):
    data = bytearray()
    for number in numbers:
        while number >= 128:
            data.append(128 + number % 128)
            number //= 128
        data.append(number)
    return bytes(data)


def _decoded(steps):
    stream = BytesIO(steps)
    while length := stream.read(4):
        number = shift = 0
        for byte in stream.read(int.from_bytes(length, "little")):
            number, shift = number + (byte % 128 << shift), shift + 7
            if byte < 128:
                yield number
                number = shift = 0


def read_proof(file):
    """The claim, and each state as its head and its rules, which are all lists of numbers."""
    with ZipFile(file) as archive:
        claim, numbers = json.loads(archive.read("claim.json")), _decoded(archive.read("steps"))
    team, horizon = len(claim["plan"]), len(claim["plan"][0])

    def take(count):
        return [next(numbers) for _ in range(count)]

    def listed(each):
        return [count := next(numbers), *take(count * each)]

    states, depths = [], {}
    for slot in numbers:
        state = [[slot, *take(3 * bool(states))]]
        depths[slot] = depth = depths[state[0][1]] + 1 if states else 0
        while len(state) == 1 or state[-1][0] > COVER:
            state.append(rule := take(1))
            if rule[0] in (COVER, SIGNED):
                rule += take(1) + listed(3) + (listed(1) if rule[0] == SIGNED else [])
            elif rule[0] != END:
                rule += take(rule[0] == CUT)
                for _ in range(depth // team, horizon):
                    rule += listed(1 + (rule[0] == CUT))
        states.append(state)
    return claim, states


def write_proof(file, claim, states, method=ZIP_DEFLATED):
    """`states` are as `read_proof` gives them, or else the bytes of `steps`."""
    if not isinstance(states, bytes):
        block = encoded(number for state in states for part in state for number in part)
        states = len(block).to_bytes(4, "little") + block
    with ZipFile(file, "w", method) as archive:
        archive.writestr("steps", states)
        archive.writestr("claim.json", json.dumps(claim))
    return file


def plain_checker(**changed):
    """The checker as plain Python, in which a wrong index is an error. Sources may be `changed`."""
    package = sys.modules["plain_checker"] = ModuleType("plain_checker")
    package.__path__ = []
    for name, source in (SOURCES | changed).items():
        module = sys.modules[f"plain_checker.{name}"] = ModuleType(f"plain_checker.{name}")
        module.__package__ = "plain_checker"
        source = source.replace("from numba import njit", "njit = lambda **_: lambda f: f")
        exec(compile(source, f"{name}.py", "exec"), vars(module))
        setattr(package, name, module)
    return package._proof


def outcome(checker, export, file, **options):
    """The verdict, or the text of the refusal. An error within the rules is passed on."""
    try:
        return checker.check(export, file, **options)
    except (checker.ProofError, MemoryError) as error:
        return str(error)
    except ValueError as error:
        frames = traceback.extract_tb(error.__context__.__traceback__)
        if any(frame.filename.endswith("_rules.py") for frame in frames):
            raise
        return str(error)
