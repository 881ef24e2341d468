"""The Optimal Search Path problem, as users pose it.

At each step t = 1..T a searcher waits, takes an edge or is under way, and then searches unless it
is under way. From v it finds a target on r with probability `visibility[t] pod[r] sees[v, r]`.
Between steps the target goes from r to s with probability M[r, s]; what a row of M lacks of 1
leaves the map for good. Its place at the first step is drawn from the prior. A plan's value is
the sum of `reward[t]` times the probability of finding the target at step t.
"""

from __future__ import annotations  # So that help() shows the short names of the types below.

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from .._errors import InputError
from .._html import fields_html
from .._messages import within
from ..graphs import GraphLike, VertexIndex
from ._abilities import flag
from ._compile import compile_core, per_step
from ._core import Classic, Core, row_of
from ._description import description
from ._digest import digest_of
from ._edits import GraphWatch, check_edited_motion, check_edited_values
from ._flown import Clock, Sensors, modes_after, prior_after, tracks_after
from ._graph import own_graph
from ._ground import Ground, searchers_moves
from ._keys import MODE_KEYS
from ._kinds import looks_of
from ._modes import completed, first_places, read_modes
from ._motion import read_target_motion, repeats
from ._searchers import Member, read_searcher_keys, read_team, stops_of
from ._tracks import Tracks
from ._values import prior_vector

_RUN_KEYS_STOP_HERE = True  # A run's key has the problem's digest, whatever code made it.

Vertices = Hashable | Iterable[Hashable]
Values = ArrayLike | Mapping[Any, float]
Keys = Mapping[str, Any]
Motion = Keys | ArrayLike | sparse.sparray | sparse.spmatrix


class Problem:
    """A search problem, validated once and held as arrays in index order.

    The keywords are the keys of a problem file. The classic problem needs only `graph`, `start`,
    `prior`, `pod`, `motion` and `horizon`. To name files for `prior`, `pod` or `motion`, use
    `read_problem` or `build_problem`.

    You may edit the attributes `prior`, `pod`, `motion`, `moves`, `starts`, `horizon`, `visibility`
    and `reward`, and the next solve sees the change. It refuses a bad value, such as a prior that
    sums to over 1, and an edit that `searchers`, `modes` or `tracks` override. The other keys were
    read against the graph, so it also refuses a change to the graph's vertices, its edges, or the
    lengths and positions that `travel` and `turn` use: make a new `Problem` instead.

    Args:
        graph: A networkx graph, which is copied; a built-in's name; a path; or a mapping as in a
            problem file.
        start: The searcher's vertex before the first search, or a list to choose from. A place,
            `{"row": ..., "col": ...}` or `{"lon": ..., "lat": ...}`, may stand for any vertex.
        prior: Weights, which are normalised: `"uniform"`, a mapping by vertex, an array in index
            order or, on a grid, a raster of any shape.
        pod: The probability of detection: one number, a mapping by vertex, an array in index
            order or, on a grid, a raster of the grid's shape.
        sweep_width: On an area, the sensor's sweep width in metres, in place of `pod`, which is
            then `1 - exp(-sweep_width / cell)`.
        motion: `{"stay": rho}` for a lazy walk, `{"transitions": [(from, to, probability), ...]}`,
            `{"drift": [(rows, columns, probability), ...]}`, or a dense or sparse matrix with a
            row for each vertex that the target leaves. `{"steps": [...], "cycle": False}` has one
            of those after each step. `{"tracks": ...}` replaces the prior too: give `Tracks`, a
            table's path, or rows or a data frame of track, step, vertex and perhaps weight. On an
            area it may be a NetCDF file of drift, with `"from"` and `"step"` beside it.
        horizon: The number of steps.
        searchers: A team: a mapping for each searcher. It may set its own `start`, `pod`, and any
            key from `end` to `travel` or from `seen` to `closed`. These otherwise hold for all.
        end: The vertex of the last search, or a list to choose from.
        wait: Whether a searcher may stay where it is.
        radius: A searcher sees every vertex within this many edges.
        sees: `[(from, vertex, factor), ...]`, or a table's path: single entries of what is seen.
        travel: `[(from, to, steps), ...]`, a table's path, or `{"attribute": name, "per_step":
            length}`: the further steps that edges take, spent under way.
        visibility: A factor on detection for each step.
        reward: What finding the target is worth at each step. It may not rise.
        done: For each searcher, the searches already made in vain, with which a plan begins.
        modes: The target's modes, by name. Each is a mapping with any of its own `prior` and
            `motion`; its `weight` at first; `switch`, the chance of a change to each other mode in
            place of a move; and `seen`, a factor on detection.
        seen: A searcher's own factor on detection, by mode.
        ready: The first step at which a searcher is on duty.
        endurance: A searcher makes at most one sortie, of at most this many steps, when it likes.
        open_end: Whether a sortie that searches at the last step is free of `end`.
        turn: The most degrees by which a move's heading may differ from the last move's.
        closed: `[(vertex, first, last), ...]`: steps in which a searcher may not search from there.
        apart: Whether searchers may neither share a vertex nor swap vertices.
        flown: Searches already made in vain, as the tracks in a GPX file: a path, a mapping with
            `file` and any of `searcher`, `pod` and `max_gap`, or a list of those. They update the
            prior, so that every result is from now on.

    Attributes:
        graph: The problem's own copy of the networkx graph.
        vertices: The labels, in index order.
        prior: An array in index order, which sums to 1.
        pod: An array in index order. It knows only the top level's key, not a searcher's own.
        horizon: The number of steps.
        visibility: An array by step, or None.
        reward: An array by step, or None.
        moves: A sparse matrix whose row c marks c and the heads of its edges, unless a mask
            closes them.
        starts: The indices of the vertices on which the searcher, or any of a team, may start.
        motion: A sparse matrix; with `steps`, a tuple of them; with `tracks`, `Tracks`. With
            `modes`, this and `prior` are only what the modes inherit: see `core` for the whole.

    Example:
        >>> problem = Problem(
        ...     "grid:4x4", start=0, prior={10: 1}, pod=0.6, motion={"stay": 0.6}, horizon=6
        ... )
        >>> problem.neighbours(0).tolist(), float(problem.prior[10])
        ([0, 1, 4], 1.0)
    """

    def __init__(
        self,
        graph: GraphLike,
        *,
        start: Vertices | None = None,
        prior: Values | None = None,
        pod: Values | None = None,
        sweep_width: float | None = None,
        motion: Motion | None = None,
        horizon: int,
        searchers: Sequence[Keys] | None = None,
        end: Vertices | None = None,
        wait: bool = True,
        radius: int = 0,
        sees: Any = None,
        travel: Any = None,
        visibility: ArrayLike | None = None,
        reward: ArrayLike | None = None,
        done: Iterable[Any] | None = None,
        modes: Mapping[Any, Keys] | None = None,
        seen: Mapping[Any, float] | None = None,
        ready: int = 1,
        endurance: int | None = None,
        open_end: bool = False,
        turn: float | None = None,
        closed: Iterable[Any] | None = None,
        apart: bool = False,
        flown: Any = None,
    ) -> None:
        keys = dict(locals())
        self.graph = own_graph(graph, horizon, stops=stops_of(keys))
        self.horizon = int(horizon)
        self.vertices: tuple[Hashable, ...] = tuple(self.graph)
        with within("graph"):
            self._index = VertexIndex(self.graph)
        self.moves = searchers_moves(self.graph)
        ground = self.ground
        if start is None and searchers is None:
            raise InputError("start: this is missing; add it, or give `searchers`")
        self._modes = read_modes(modes, list(MODE_KEYS), ground, self.horizon)
        with within("apart"):
            self._apart = apart is not None and flag(apart)
        shared = read_searcher_keys(keys, self._modes, ground)
        shared_pod = shared.pop("pod", None)
        self._team = read_team(searchers, shared, done, self._modes, ground)
        starts = {v for member in self._team for v in member.starts or shared["start"]}
        self.starts = tuple(sorted(starts))
        self._read_target(prior, motion)
        if shared_pod is None and any("pod" not in member.abilities for member in self._team):
            raise InputError("pod: this is missing; add it, or on an area give `sweep_width`")
        self.pod = np.zeros(len(self.vertices)) if shared_pod is None else shared_pod
        self.visibility = per_step("visibility", visibility, self.horizon)
        self.reward = per_step("reward", reward, self.horizon)
        self._has_flown = flown is not None
        if self._has_flown:
            with within("flown"):
                self._learn_from(flown, motion)
        self._unread = self._unread_attributes()
        self._graph_watch = GraphWatch(ground, [keys, *(searchers or ())])
        self._frozen: tuple[str, Core] | None = None
        _ = self.times, self.core  # These refuse clocks that differ, and having no legal plan.

    def _read_target(self, prior: Any, motion: Any) -> None:
        """Under modes both may be missing, as they are only what the modes inherit."""
        size, modes = len(self.vertices), self._modes
        with within("motion"):
            if motion is None and not modes:
                raise InputError("this is missing; add it")
            read = None if motion is None else read_target_motion(motion, self.ground, self.horizon)
        self.motion: Any = read
        self._cycles, self._has_prior = repeats(motion), prior is not None
        with within("prior"):
            tracks = self.motion if isinstance(self.motion, Tracks) else None
            if not modes:
                _one_of(prior, tracks, "tracks as the motion")
            if prior is not None:
                self.prior = prior_vector(prior, self.graph, self._index)
            elif not modes and tracks:
                self.prior = tracks.first_places(size)
            else:
                self.prior = first_places(modes, self.motion, size)

    def _learn_from(self, flown: Any, motion: Any) -> None:
        looks = [looks_of(member.abilities, self.ground, self.pod) for member in self._team]
        sensors, size = Sensors(looks), len(self.vertices)
        if self._modes:
            prior = self.prior if self._has_prior else None
            modes, by_mode = completed(self._modes, prior, self.motion, size), []
            for position, mode in enumerate(modes):
                if mode.motion_as_given is None:
                    modes[position] = mode._replace(motion_as_given=motion)
                seen = [m.abilities.get("seen", {}).get(mode.name, mode.seen) for m in self._team]
                by_mode.append(Sensors(list(map(mul, looks, seen)), mode.seen))
            self._modes = modes_after(flown, self.ground, by_mode, modes, self.visibility)
            self.prior, self._has_prior = first_places(self._modes, None, size), False
        elif isinstance(self.motion, Tracks):
            self.motion = tracks_after(
                flown, self.ground, sensors, Clock(self.motion, motion, self.visibility)
            )
            self.prior = self.motion.first_places(size)
        else:
            self.prior = prior_after(flown, self.ground, sensors, self.prior)

    @property
    def ground(self) -> Ground:
        """The graph with its index of vertices, against which the other keys are read."""
        return Ground(self.graph, self.vertices, self._index, self.moves)

    @property
    def times(self) -> tuple[datetime, ...] | None:
        """When each step's search is made, in UTC, if the motion's tracks say."""
        motions = [mode.motion for mode in self._modes]
        motions += [self.motion] * (not motions or any(motion is None for motion in motions))
        clocks = {m.times for m in motions if isinstance(m, Tracks) and m.times is not None}
        if len(clocks) > 1:
            raise InputError(
                "modes: their tracks are searched at different times; give each motion the same "
                "`from` and `step`"
            )
        return clocks.pop() if clocks else None

    @property
    def core(self) -> Core:
        """A frozen copy, for solvers and caches. It is made anew once the problem is edited."""
        self._graph_watch.check(self.graph)
        keys = (self.pod, self.motion, self.visibility, self.reward)
        content = digest_of([self.starts, self.prior, *keys, self.horizon, self.moves])
        if not self._frozen or self._frozen[0] != content:
            if self._frozen:
                with within("the edited problem"):
                    self._check_edits()
            prior = self.prior if self._has_prior else None
            parts = self.ground, self._team, self._modes, self.horizon, self.starts, prior
            core = compile_core(*parts, *keys, apart=self._apart)
            self._frozen = content, replace(core, flown=True) if self._has_flown else core
        return self._frozen[1]

    def _unread_attributes(self) -> dict[str, str]:
        """The digests of those that the core takes from the searchers, tracks or modes instead."""
        unread = {
            "starts": all(member.starts for member in self._team),
            "pod": all("pod" in member.abilities for member in self._team),
            "prior": isinstance(self.motion, Tracks),
        }
        if modes := self._modes:
            motions = [self.motion if mode.motion is None else mode.motion for mode in modes]
            unread["motion"] = all(mode.motion is not None for mode in modes)
            unread["prior"] = not self._has_prior or all(
                mode.prior is not None or isinstance(motion, Tracks)
                for mode, motion in zip(modes, motions, strict=True)
            )
        return {name: digest_of(getattr(self, name)) for name in unread if unread[name]}

    def _check_edits(self) -> None:
        for name, digest in self._unread_attributes().items():
            if self._unread.get(name, digest) != digest:
                target = "each mode has" if self._modes else "the tracks have"
                owners = target if name in ("prior", "motion") else "each searcher has"
                raise InputError(f"{name}: it has no effect, as {owners} one; make a new Problem")
        check_edited_values(self.starts, self.prior, self.pod, self.ground)
        motions = [(mode.motion, repeats(mode.motion_as_given)) for mode in self._modes]
        motions.append((self.motion, self._cycles))
        for motion, cycles in motions:
            if motion is not None:
                check_edited_motion(motion, self.ground, self.horizon, cycles=cycles)

    @property
    def classic(self) -> Classic:
        """The core of a problem with none of the keys from `searchers` on. Others are refused."""
        if (core := self.core).extensions:
            raise InputError(
                "the bounds of depth-first search are defined only for the classic problem, but "
                f"this one has {', '.join(core.extensions)}; `solve` gives a bound for any problem"
            )
        return core.classic

    @property
    def digest(self) -> str:
        """A hash of the problem as it now stands, the names of its vertices included."""
        return digest_of([self.core, repr(list(map(str, self.vertices)))])

    def index(self, vertex: object) -> int:
        """The index of a vertex, found by its text or its place."""
        return self._index[vertex]

    def neighbours(self, index: int) -> NDArray[np.int32]:
        """The indices that a searcher on `index` may search next, itself included, ascending."""
        return row_of(self.moves, index)

    def __repr__(self) -> str:
        name = f" on {self.graph.name}" if self.graph.name else ""
        team = f", {len(self._team)} searchers" if len(self._team) > 1 else ""
        return f"<Problem{name}: {len(self.vertices):,} vertices, horizon {self.horizon}{team}>"

    def _repr_html_(self) -> str:
        return fields_html("Problem", description(self.core, self.ground, self.times))


def team_of(problem: Problem) -> list[Member]:
    """Each searcher's keys, for messages and pictures. Solvers have only the core."""
    return problem._team


def _one_of(value: Any, other: Any, other_name: str) -> None:
    if value is None and other is None:
        raise InputError(f"this is missing; add it, or give {other_name}")
    if value is not None and other is not None:
        raise InputError(f"give this or {other_name}, not both")
