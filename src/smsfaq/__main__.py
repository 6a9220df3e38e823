"""`python -m smsfaq`."""

from smsfaq.cli import main

main()
