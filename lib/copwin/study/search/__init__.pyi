from ._results import SearchResults, load_search

__all__ = ["SearchResults", "load_search"]
