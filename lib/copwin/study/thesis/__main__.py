"""`python -m copwin.study.thesis RESULTS PAGE...` refreshes the tables marked in the pages."""

from ._pages import refresh_pages

if __name__ == "__main__":
    refresh_pages()
