"""Prints the licence notices of all that is built into the program or the wheel, on any system.

Run `python3 .ci/notices.py > THIRD-PARTY-NOTICES.txt` after a change of dependencies.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# The wheel has all of the program, and PyO3 besides.
MANIFEST = ["--locked", "--manifest-path", str(ROOT / "python/Cargo.toml")]
SYSTEMS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
# It runs only during the build, but the opening names that it carries are built in.
DATA_CRATES = {"esca"}
NOTICE_FILE = re.compile(r"(licen[cs]e|copying|copyright|notice)", re.IGNORECASE)
OTHER_CHOICES = re.compile(r"apache|unlicense|zlib|boost|llvm|cc0|0bsd", re.IGNORECASE)

INTRODUCTION = """\
pgnkit is built with the Rust crates below, and with Lichess's catalogue of opening names (CC0).
The source of each crate is published under its name. Where a crate offers a choice that includes
the MIT licence, pgnkit uses it under that one.
"""


def cargo(*arguments: str) -> str:
    return subprocess.run(
        ["cargo", *arguments, *MANIFEST], check=True, stdout=subprocess.PIPE
    ).stdout.decode()


def shipped_crates() -> list[dict[str, Any]]:
    targets = [f"--target={system}" for system in SYSTEMS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [
        package
        for package in packages
        if package["source"]
        and ((package["name"], f"v{package['version']}") in linked or package["name"] in DATA_CRATES)
    ]


def notices(package: dict[str, Any]) -> list[str]:
    """The texts that the crate's licence asks for, with those of a C library that it bundles."""
    folder = Path(package["manifest_path"]).parent
    files = [*folder.iterdir(), *folder.glob("zstd/LICENSE"), *folder.glob("LICENSES/*")]
    files = sorted(
        it for it in files if it.is_file() and (NOTICE_FILE.match(it.name) or it.parent != folder)
    )
    has_choice = " AND " not in package["license"] and any("mit" in it.name.lower() for it in files)
    kept = [it for it in files if not (has_choice and OTHER_CHOICES.search(it.name))]
    texts = [it.read_text(errors="replace") for it in kept]
    if not texts:
        authors = (
            ", ".join(re.sub(r" *<.*", "", author) for author in package["authors"]) or "its authors"
        )
        texts = [f"Copyright {authors}. Under {package['license']}; the crate has no text of its own."]
    return ["\n".join(line.rstrip() for line in text.strip("\n").splitlines()) for text in texts]


def main() -> None:
    # Copies of one text differ in their line breaks.
    text_of: dict[str, str] = {}
    crates_of: dict[str, set[str]] = defaultdict(set)
    for package in sorted(shipped_crates(), key=lambda it: (it["name"], it["version"])):
        for text in notices(package):
            words = " ".join(text.split())
            text_of.setdefault(words, text)
            crates_of[words].add(f"{package['name']} ({package['license']})")
    sections = ["\n".join(["=" * 79, *sorted(crates_of[it]), "", text_of[it], ""]) for it in text_of]
    sys.stdout.buffer.write("\n".join([INTRODUCTION, *sections]).encode())


if __name__ == "__main__":
    main()
