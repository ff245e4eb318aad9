"""The offline Messages API. Standard library only: dicts in, dicts out."""
