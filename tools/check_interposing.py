"""Checks a macOS library's table of interposed functions against the hooks in its sources.

Usage: check_interposing.py BUILD_FOLDER
"""

import json
import re
import subprocess
import sys
from pathlib import Path

ENTRY_SIZE = 16


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def read_sources(path: Path) -> str:
    """The text of a source file, or of all the files that a unity unit includes."""
    text = path.read_text()
    included = re.findall(r'^#include "(.+\.cpp)"', text, re.MULTILINE)
    return text + "".join(Path(name).read_text() for name in included)


def declared_hooks(build: Path) -> set[str]:
    sources = [entry["file"] for entry in json.loads((build / "compile_commands.json").read_text())]
    text = "".join(read_sources(Path(source)) for source in sources if "/shim/" in source)
    direct = re.findall(r"SEEDPIN_(?:HOOK|DEFINE|CONDITION_HOOK)\([^,]+,\s*([\w$]+)", text)
    locks = re.findall(r"SEEDPIN_(?:UN)?LOCK_HOOK\((\w+)", text)
    return {*direct, *locks} - {"name"}


def interposed_pairs(library: Path) -> list[tuple[str, str]]:
    """Each entry's replacement, by its symbol, and the function that it replaces."""
    sections = output_of("llvm-objdump", "--macho", "--section-headers", library)
    section = re.search(r"__interpose\s+(\w+)\s+(\w+)", sections)
    if section is None:
        sys.exit("the library has no __interpose section")
    size, start = int(section[1], 16), int(section[2], 16)
    contents = output_of("llvm-objdump", "--full-contents", "--section=__interpose", library)
    rows = re.findall(r"^ \w+ (\w{8}) (\w{8}) ", contents, re.MULTILINE)
    binds = output_of("llvm-objdump", "--macho", "--bind", library)
    bound = {
        int(address, 16): name
        for address, name in re.findall(r"__interpose\s+(0x\w+).*\s_(\S+)$", binds, re.MULTILINE)
    }
    symbols = {
        int(address, 16): name
        for address, name in re.findall(r"^(\w+) [tT] (\S+)", output_of("llvm-nm", library), re.M)
    }
    return [
        (
            symbols.get(int.from_bytes(bytes.fromhex("".join(rows[index])), "little"), "nothing"),
            bound.get(start + index * ENTRY_SIZE + 8, "nothing"),
        )
        for index in range(size // ENTRY_SIZE)
    ]


def main() -> None:
    build = Path(sys.argv[1])
    missing = declared_hooks(build)
    problems = []
    pairs = interposed_pairs(build / "lib/libseedpin.dylib")
    for replacement, symbol in pairs:
        name = re.sub(r"\$(INODE64|1050)$", "", symbol)
        hook = f"hook_{name}"
        if name not in missing or f"{len(hook)}{hook}" not in replacement:
            problems.append(f"{symbol} is wrongly replaced by {replacement}")
        missing.discard(name)
    problems += [f"{name} has a hook, but is not interposed" for name in sorted(missing)]
    print("\n".join(problems) or f"{len(pairs)} hooks are interposed")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
