"""Installs the compilers and libraries of the portable packages from conda-forge into a folder. It needs no conda."""

import asyncio
import shutil
import sys
from pathlib import Path

from rattler import BuildString, GenericVirtualPackage, PackageName, Version, install, solve

PACKAGING = Path(__file__).resolve().parent
GLIBC_FLOOR = "2.28"


def rows(name: str) -> list[str]:
    return [line for line in (PACKAGING / name).read_text().splitlines() if not line.startswith("#")]


async def create(prefix: Path, specs: list[str]) -> None:
    # Solving for the oldest machine keeps out the builds that need a newer one.
    machine = {"__glibc": GLIBC_FLOOR, "__linux": "4.18", "__unix": "0"}
    virtual = [
        GenericVirtualPackage(PackageName(name), Version(version), BuildString("0"))
        for name, version in machine.items()
    ]
    records = await solve(["conda-forge"], specs, virtual_packages=virtual)
    # notices.py reads the unpacked packages, so they stay with the toolchain.
    await install(records, prefix, cache_dir=prefix / "pkgs", show_progress=False)


def main() -> None:
    prefix = Path(sys.argv[1]).resolve()
    specs = [*rows("toolchain.txt"), *(row.split()[3] for row in rows("libraries.txt"))]
    stamp = prefix / "specs.txt"
    if stamp.exists() and stamp.read_text().splitlines() == specs:
        return
    shutil.rmtree(prefix, ignore_errors=True)
    print(f"Installing the toolchain into {prefix}", flush=True)
    asyncio.run(create(prefix, specs))
    stamp.write_text("\n".join(specs))


if __name__ == "__main__":
    main()
