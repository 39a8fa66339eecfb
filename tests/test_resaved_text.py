"""Every text format of particles, saved again as people and other systems do."""

import json
import re
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent / "fuzz" / "seeds"
FREE_FORM = ["xyz/extended.xyz", "lammps-dump/two.dump", "lammps-data/full.data", "mmcif/assembly.cif"]
FREE_FORM += ["points/plain.txt", "psf/molecule.psf"]
FIXED_COLUMNS = ["pdb/molecule.pdb", "gro/water.gro"]
DECIMAL = r"(?<= )-?\d+\.\d+(?=\s)"

ANY_FORMAT = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "no last line end": str.rstrip,
    "end-of-file mark": lambda text: text + "\x1a",
    # In a title, T= is a temperature.
    "capitals": lambda text: text.upper().replace(" T=", " t="),
    "small letters": str.lower,
}
ONLY_FREE_FORM = {
    "tabs": lambda text: re.sub(" +", "\t", text),
    "more blanks": lambda text: text.replace(" ", "  "),
    "fortran": lambda text: re.sub(DECIMAL, lambda number: f"{float(number[0]):.8E}".replace("E", "D"), text),
    "decimal commas": lambda text: re.sub(DECIMAL, lambda number: number[0].replace(".", ","), text),
}
CASES = [(sample, change) for sample in FREE_FORM + FIXED_COLUMNS for change in ANY_FORMAT]
CASES += [(sample, change) for sample in FREE_FORM for change in ONLY_FREE_FORM]


@pytest.fixture
def read(orbray, tmp_path):
    """What `info` says of a text, in small letters, and its picture with bonds, from a folder with accents."""
    path = tmp_path / "résultats d'été" / "mon échantillon"
    path.parent.mkdir()

    def call(text):
        path.write_bytes(text.encode())
        inputs = [SAMPLES / "pdb" / "molecule.pdb", "--topology", path] if "!NATOM" in text.upper() else [path]
        info = orbray("info", *inputs, "--json")
        flags = ["--style=ball-and-stick", "--scale-bar", "--size=96x64", "--samples=1", "--device=cpu"]
        orbray("render", *inputs, *flags, "-o", path.with_suffix(".ppm"))
        return json.loads(info.stdout.lower()), info.stderr, path.with_suffix(".ppm").read_bytes()

    return call


@pytest.mark.parametrize(("sample", "change"), CASES)
def test_the_result_is_the_same(read, sample, change):
    text = (SAMPLES / sample).read_text()
    assert read((ANY_FORMAT | ONLY_FREE_FORM)[change](text)) == read(text)


@pytest.mark.parametrize("sample", FREE_FORM + FIXED_COLUMNS)
def test_utf16_is_refused_by_name(orbray, tmp_path, sample):
    (tmp_path / "wide").write_text((SAMPLES / sample).read_text(), encoding="utf-16")
    assert "UTF-16" in orbray("info", "wide", status=1).stderr


def test_a_no_break_space_is_named_when_it_hides_a_later_frame(read):
    text = (SAMPLES / "lammps-dump" / "two.dump").read_text()
    info, warning, _ = read(text.replace("ATOMS id element", "ATOMS\u00a0id element"))
    assert info["frames"] == 1 and "line 25 holds a no-break space" in warning
