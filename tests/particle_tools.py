"""Small particle files, and ways to see what orbray makes of them."""

import json
from itertools import product

import numpy as np
from PIL import Image

GREY = (154, 154, 154)
# The colours of types 1 to 5.
TYPE_COLORS = [(74, 143, 217), (245, 160, 60), (31, 138, 112), (200, 65, 59), (242, 227, 107)]
WATER = [("O", 5.0, 6.0, 7.0), ("H", 5.95, 6.0, 7.0), ("H", 4.76, 6.93, 7.0)]


def lines(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def xyz(rows, comment=""):
    return f"{len(rows)}\n{comment}\n{lines(rows)}"


def dump(rows, columns="id type x y z", step=0, box=(0, 10)):
    bounds = f"{box[0]} {box[1]}\n" * 3
    return (
        f"ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{len(rows)}\nITEM: BOX BOUNDS pp pp pp\n{bounds}"
        f"ITEM: ATOMS {columns}\n{lines(rows)}"
    )


def data(rows, masses, style="atomic", box=(0, 10), title="title"):
    bounds = "".join(f"{box[0]} {box[1]} {axis}lo {axis}hi\n" for axis in "xyz")
    section = f"Masses\n\n{lines(enumerate(masses, 1))}\n" if masses else ""
    return (
        f"{title}\n\n{len(rows)} atoms\n{max(len(masses), 1)} atom types\n\n{bounds}\n{section}"
        f"Atoms # {style}\n\n{lines(rows)}"
    )


def gro(atoms, box=30):
    """Each atom is its residue's number and name, its own name, and a position in ångströms."""
    rows = "".join(
        f"{number:5}{residue:<5}{name:>5}{i % 100000:5}" + "".join(f"{value / 10:8.3f}" for value in place) + "\n"
        for i, (number, residue, name, *place) in enumerate(atoms, 1)
    )
    return f"title\n{len(atoms)}\n{rows}" + f" {box / 10:.5f}" * 3 + "\n"


def pdb(atoms, element=""):
    """The atoms are as for gro(). A residue's number may be a text that ends in an insertion code."""
    return "".join(
        f"ATOM  {i:5} {' ' + name if len(name) < 4 else name:4} {residue:3} A"
        + (f"{number:>5}   " if str(number)[-1].isalpha() else f"{number:>4}    ")
        + "".join(f"{value:8.3f}" for value in place)
        + f"  1.00  0.00          {element:>2}\n"
        for i, (number, residue, name, *place) in enumerate(atoms, 1)
    )


def lattice(side, spacing, basis=((0, 0, 0),)):
    return [np.round((np.array(cell) + site) * spacing, 4) for cell in product(range(side), repeat=3) for site in basis]


class Files:
    """Writes files into the test's folder, and runs the command on them."""

    def __init__(self, orbray, folder):
        self.orbray, self.folder = orbray, folder

    def write(self, text, name="input"):
        (self.folder / name).write_text(text)
        return name

    def info(self, name, *flags):
        return json.loads(self.orbray("info", name, "--json", *flags).stdout)

    def species(self, name, *flags):
        return {kind["name"]: kind["particles"] for kind in self.info(name, *flags)["species"]}

    def refusal(self, name, *flags, command="info"):
        return self.orbray(command, name, *flags, status=1).stderr

    def draw(self, name, *flags):
        """Gives the colours, without shading, and the ids."""
        flat = ("--size=240x160", "--samples=1", "--shading=flat", "--device=cpu", "--raw=id=ids.npy", "-o", "flat.png")
        self.orbray("render", name, *flat, *flags)
        return np.asarray(Image.open(self.folder / "flat.png")).astype(int), np.load(self.folder / "ids.npy")

    def colors(self, name, *flags):
        """The colour of each particle that is seen, by its row."""
        pixels, ids = self.draw(name, *flags)
        return {row: tuple(np.median(pixels[ids == row], axis=0).astype(int)) for row in np.unique(ids[ids >= 0])}

    def rows(self, name, *flags):
        return sorted(self.colors(name, *flags))


def count_color(pixels, color, tolerance=0):
    return int((np.abs(pixels - color).max(axis=-1) <= tolerance).sum())
