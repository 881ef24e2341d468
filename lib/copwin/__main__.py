"""`python -m copwin`."""

from .cli import main

main()
