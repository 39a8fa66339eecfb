"""Copies the licence notices of the toolchain's packages that hold some libraries, and names each package."""

import argparse
import json
import shutil
from pathlib import Path

# Packages that leave their notices to another of the same sources.
NOTICES_IN = {"libfreetype6": "freetype"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toolchain", type=Path)
    parser.add_argument("folder", type=Path, help="gets a folder for each package")
    parser.add_argument("libraries", type=Path, nargs="+")
    options = parser.parse_args()
    toolchain = options.toolchain.resolve()

    records = [json.loads(path.read_text()) for path in toolchain.glob("conda-meta/*.json")]
    owners = {file: record for record in records for file in record["files"]}
    for library in options.libraries:
        record = owners[str(library.resolve().relative_to(toolchain))]
        notices = options.folder / record["name"]
        holder = next(other for other in records if other["name"] == NOTICES_IN.get(record["name"], record["name"]))
        shutil.copytree(Path(holder["extracted_package_dir"]) / "info" / "licenses", notices, dirs_exist_ok=True)
        build = f"{record['name']} {record['version']} {record['build']}"
        (notices / "source-package").write_text(f"conda-forge: {build}, under {record['license']}\n")


if __name__ == "__main__":
    main()
