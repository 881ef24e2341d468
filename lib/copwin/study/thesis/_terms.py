"""What the search study's words and solvers mean, for the report's first screen."""

from ..search import Solver
from ._study import Study

_GRID = {
    "value": "A plan's probability of finding the target (with rewards, the expected reward).",
    "instance": "One problem: a graph with a pod, a rho and a horizon T, the number of searches.",
    "pod": "Probability of detection: that a search of the target's vertex finds it.",
    "rho": "The probability that the target stays put for a step.",
    "gap": "How much better than a plan the optimum may be: an upper bound / value - 1.",
    "shortfall": "How far a plan is below the best of any solver: 1 - value / best.",
    "work": "A count of a solver's operations. Unlike time, it repeats exactly.",
    "bound, cut": "A bound caps what a partial plan (a node) may still gain. The search cuts one "
    "that cannot win, and backtracks from each dead end.",
    "TD": "Total Detection: try first the move that would be best if the target could be seen.",
}
_BOUNDS = {
    "none": "no bound",
    "mean": "the MEAN bound: the best path through the target's expected positions",
    "dmean": "the DMEAN bound: the best path through the target's expected positions, discounted "
    "for the search just before",
    "copwin": "the COPWIN bound: what a searcher who saw the target would gain",
    "copwin-tight": "our COPWIN bound, less the extra move that the thesis grants",
}
_METHODS = {
    "sweep": "Our exact solver: it extends all plans a step at a time, and drops those that are "
    "dominated or cannot win.",
    "branch": "Our exact solver for any problem, teams included: branch and bound.",
    "improve": "Our heuristic for large maps: it keeps improving a plan, and gives a quick bound.",
    "auto": "Our choice for each problem among the sweep, branch and bound, and the heuristic.",
    "milp": "A mixed-integer linear program, solved by HiGHS.",
    "greedy": "Takes the move that gains most at each step.",
    "beam": "Extends the most promising partial plans, a fixed number of them, a move at a time.",
    "parallel-sweep": "Flies parallel tracks over a box around the likely cells.",
    "expanding-square": "Flies an expanding square from the likeliest cell.",
    "random": "Takes random moves.",
}


def terms(study: Study) -> dict[str, str]:
    """The meaning of each word that the findings use, and of each solver in the config.

    Args:
        study: What `read_study` returns.

    Example:
        >>> import copwin
        >>> from copwin.study import thesis
        >>> thesis.terms(thesis.read_study(copwin.load_results("results")))["dmean+td"]
        'As dmean, with TD.'
    """
    solvers = study.config.solvers
    timed = study.data.runs.query("work > 0")
    words = dict(_GRID)
    if len(timed):
        nanoseconds = 1e9 * timed["seconds"].sum() / timed["work"].sum()
        words["work"] += f" In these runs a unit took {nanoseconds:,.1f} ns on average."
    return words | {
        f"{solver.name} (solver)" if solver.name in _GRID else solver.name: _meaning(
            solver, solvers
        )
        for solver in solvers
    }


def _meaning(solver: Solver, solvers: list[Solver]) -> str:
    if solver.method is None:
        own = f"program {solver.command[0]}" if solver.command else f"function {solver.python}"
        return f"Your {own}. The pipeline scores its plans."
    if solver.method != "dfs":
        return _METHODS.get(solver.method, f"The built-in method {solver.method}.")
    bound, order = solver.options.get("bound"), solver.options.get("order", "index")
    ordered = {"index": "", "td": ", with TD"}.get(order, f", in the order {order}")
    for other in solvers:
        if ordered and (other.method, other.options) == (
            "dfs",
            solver.options | {"order": "index"},
        ):
            return f"As {other.name}{ordered}."
    return f"Depth-first search with {_BOUNDS.get(str(bound), f'the bound {bound}')}{ordered}."
