"""A contract for import-linter, which pyproject.toml applies."""

from importlinter import Contract, ContractCheck, output


def reaches_in(importer, imported):
    """Whether `imported` is private to a package that `importer` is not in."""
    parts = imported.split(".")
    private = [depth for depth, part in enumerate(parts) if part.startswith("_")]
    # A private folder is part of the package around it, but one at the top is a package itself.
    owner = next((".".join(parts[:depth]) for depth in private if depth > 1), "copwin")
    return not f"{importer}.".startswith(f"{owner}.")


class PrivateModules(Contract):
    """A module whose name starts with `_` is imported only from within its own package."""

    def check(self, graph, verbose):
        reaches = [
            f"{importer} -> {imported}"
            for importer in sorted(graph.modules)
            for imported in sorted(graph.find_modules_directly_imported_by(importer))
            if reaches_in(importer, imported)
        ]
        return ContractCheck(kept=not reaches, metadata={"reaches": reaches})

    def render_broken_contract(self, check):
        for reach in check.metadata["reaches"]:
            output.print_error(reach)
