"""A small real package with its tests, to be written to disk with a bug of one's choice."""

from pathlib import Path

from ...language import text_file, tr

_FILES = {
    "README.md": "readme.txt",
    "bookshop/__init__.py": "",
    "bookshop/prices.py": "prices.txt",
    "bookshop/stock.py": "stock.txt",
    "tests/__init__.py": "",
    "tests/test_prices.py": "prices_tests.txt",
    "tests/test_stock.py": "stock_tests.txt",
}


def write_bookshop(folder: str | Path, *bugs: tuple[str, str]) -> None:
    """Make the folder, which must be new. A bug is a piece of the package's code, and what to put in its place."""
    files = {path: text_file(__package__, name) if name else "" for path, name in _FILES.items()}
    code = [path for path in files if path.startswith("bookshop/")]
    for right, wrong in bugs:
        if (count := sum(files[path].count(right) for path in code)) != 1:
            text = tr("To plant a bug, give text that occurs once in bookshop/. Places with {right!r}: {count}.")
            raise ValueError(text.format(right=right, count=count))
        files |= {path: files[path].replace(right, wrong) for path in code}
    Path(folder).mkdir(parents=True)
    for path, text in files.items():
        Path(folder, path).parent.mkdir(exist_ok=True)
        Path(folder, path).write_bytes(text.encode())
