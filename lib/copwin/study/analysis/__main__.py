"""The same as `python -m copwin.study.thesis`."""

from ..thesis import refresh_pages

if __name__ == "__main__":
    refresh_pages()
