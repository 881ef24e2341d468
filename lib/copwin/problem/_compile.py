"""From a problem's keys to its core. A new key is turned into the core's terms here."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from .._errors import InputError
from .._messages import within
from ._core import Clash, Core, Floats, Kind, Plan, Searcher, row_of
from ._digest import digest_of
from ._ground import Ground
from ._kinds import plain_kind
from ._memory import MEMORY_KEYS, with_memory
from ._modes import Mode, completed, lone_target, target_in_modes
from ._paths import breach, traced, walks
from ._searchers import Member
from ._values import floats, shape_text

_RUN_KEYS_STOP_HERE = True  # It builds the problem, whose digest is in a run's key.


def per_step(key: str, given: Any, horizon: int) -> Floats | None:
    """A `visibility` or a `reward`, checked."""
    if given is None:
        return None
    with within(key):
        values = floats(given)
        if values.shape != (horizon,):
            raise InputError(
                f"give a number for each of the {horizon} steps, not {shape_text(values.shape)}"
            )
        if key == "visibility":
            highest, wanted = np.ones(horizon), "from 0 to 1"
        else:
            highest, wanted = np.append(1e100, values[:-1]), "finite, 0 or more, and may not rise"
        if not (good := (values >= 0) & (values <= highest)).all():
            step = good.argmin()
            raise InputError(f"step {step + 1} has {values[step]:g}; it must be {wanted}")
    return values


def compile_core(
    ground: Ground,
    team: Sequence[Member],
    modes: Sequence[Mode],
    horizon: int,
    starts: tuple[int, ...],
    prior: Floats | None,
    pod: Floats,
    motion: Any,
    visibility: Floats | None,
    reward: Floats | None,
    *,
    apart: bool,
) -> Core:
    """The core, which shares no array with its arguments."""
    if modes:
        size = len(ground.vertices)
        target = target_in_modes(completed(modes, prior, motion, size), size, horizon)
    else:
        target = lone_target(prior, motion, horizon)
    team = [member._replace(starts=member.starts or tuple(starts)) for member in team]
    apart = apart and len(team) > 1
    searchers = _searchers(team, ground, pod, modes, horizon, apart=apart)
    factors = [
        per_step(*each, horizon) for each in (("visibility", visibility), ("reward", reward))
    ]
    visibility, reward = (np.ones(horizon) if each is None else each for each in factors)
    chain = target.prior, target.motions, target.places
    core = Core(searchers, *chain, visibility, reward, target.modes, apart)
    if apart:
        _check_past_is_apart(core, ground)
    return core


def of_searcher(position: int, team: int) -> AbstractContextManager[None]:
    """Name the searcher in any refusal, if there are several."""
    return within(f"searcher {position + 1}") if team > 1 else nullcontext()


def _searchers(
    team: Sequence[Member],
    ground: Ground,
    pod: Floats,
    modes: Sequence[Mode],
    horizon: int,
    *,
    apart: bool,
) -> tuple[Searcher, ...]:
    """Those with the same keys share a kind, whose states serve all their starts."""
    groups: dict[str, list[int]] = {}
    for position, member in enumerate(team):
        groups.setdefault(digest_of(member.abilities), []).append(position)
    searchers = {}
    for positions in groups.values():
        abilities = team[positions[0]].abilities
        choices = [team[position].starts or () for position in positions]
        with of_searcher(positions[0], len(team)):
            build = partial(
                with_memory,
                plain_kind(abilities, ground, pod, modes, horizon),
                abilities,
                ground=ground,
                # Whether a first move is a swap depends on which start it leaves.
                tells_starts_apart=apart and max(map(len, choices)) > 1,
            )
            kind = build(sorted({start for starts in choices for start in starts}))
        for position in positions:
            with of_searcher(position, len(team)):
                searchers[position] = _placed(team[position], kind, build, ground)
    return tuple(searchers[position] for position in range(len(team)))


def _placed(member: Member, kind: Kind, build: Any, ground: Ground) -> Searcher:
    """The searcher with its past, if it has a legal plan."""
    starts, done, horizon = member.starts or (), member.done, kind.horizon
    if len(done) > horizon:
        raise InputError(f"done: {len(done)} steps are listed, but the horizon is {horizon}")
    layers = walks(kind, starts, done)
    lasts = np.array(list(layers[-1] if done else starts), np.int64)
    if not kind.can_end(horizon - len(done), lasts).any():
        with within("done"):
            if not len(lasts):
                fault = breach(done, starts, member.abilities, ground, horizon)
                raise fault or InputError(
                    "it ends in null, but the searcher cannot then be off duty or under way"
                )
        raise _no_plan(member, ground, horizon)
    if not done:
        return Searcher(kind, starts)
    if len(certain := _certain(kind, layers)) == len(done):
        return Searcher(kind, starts, certain)
    # Its past leaves its states open, so it needs a kind of its own whose moves enforce that past.
    layers = walks(kind := build(starts, past=done), starts, done)
    past = traced(layers, min(_lasts(kind, layers)))
    return Searcher(kind, starts, _certain(kind, layers), tuple(past))


def _lasts(kind: Kind, layers: Sequence[dict[int, int]]) -> set[int]:
    """The states in which a walk may have ended, if it is to go on to a legal plan."""
    lasts = np.array(list(layers[-1]))
    return set(lasts[kind.can_end(kind.horizon - len(layers), lasts)].tolist())


def _certain(kind: Kind, layers: Sequence[dict[int, int]]) -> tuple[int, ...]:
    """The states that all such walks begin with."""
    alive = [_lasts(kind, layers)]
    for layer in layers[-2::-1]:
        alive.append({x for x in layer if alive[-1].intersection(row_of(kind.moves, x).tolist())})
    return tuple(min(states) for states in takewhile(lambda s: len(s) == 1, reversed(alive)))


def _no_plan(member: Member, ground: Ground, horizon: int) -> InputError:
    keys, searched = member.abilities, [vertex for vertex in member.done if vertex is not None]
    where = " or ".join(map(ground.name, searched[-1:] or (member.starts or ())[:5]))
    rules = [f"`{key}`" for key in MEMORY_KEYS if key in keys]
    reason = ", as it may not wait" * ("wait" in keys)
    reason += f", given its {' and '.join(rules)}" * bool(rules)
    return InputError(
        f"the searcher has no legal plan: from {where} it cannot be on "
        f"{'its `end`' if 'end' in keys else 'a vertex'} after "
        f"{horizon - len(member.done)} more steps{reason}"
    )


def _check_past_is_apart(core: Core, ground: Ground) -> None:
    if clash := core.clash(past := core.fixed()):
        raise InputError(
            f"done: the team has no legal plan: {clash_text(clash, past, core, ground)}"
        )


def clash_text(clash: Clash, plan: Plan, core: Core, ground: Ground) -> str:
    """A breach of `apart`, for a message."""
    first, second = (
        ground.name(core.searchers[who].kind.sites.searches[plan[who][clash.step]])
        for who in (clash.first, clash.second)
    )
    fault = f"swap {second} and {first}" if clash.swap else f"both search from {first}"
    who = f"searchers {clash.first + 1} and {clash.second + 1}"
    return f"step {clash.step + 1}: {who} {fault}, but the team must keep `apart`"
