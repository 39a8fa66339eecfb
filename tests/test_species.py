"""Species follow from what a file's writer means and from the geometry, and are the same in every frame."""

import numpy as np
import pytest
from movie_tools import pictures
from particle_tools import TYPE_COLORS, WATER, count_color, data, dump, gro, lattice, pdb, xyz

FCC = ((0, 0, 0), (0.5, 0.5, 0), (0.5, 0, 0.5), (0, 0.5, 0.5))
DIAMOND = (*FCC, *(np.add(site, 0.25) for site in FCC))
RING = [(1.15, 0), (0.36, 1.09), (-0.93, 0.68), (-0.93, -0.68), (0.36, -1.09)]
TFSI = [("NI", 10, 10, 10), ("SO", 11.57, 10, 10), ("SO", 9.1, 11.29, 10), ("OS", 12.2, 8.7, 10)]
COPPER, GOLD = (200, 128, 51), (255, 209, 35)


def named(names, places):
    return [(names[i % len(names)], *place) for i, place in enumerate(places)]


def two_types_called_carbon(edge):
    return dump([(1 + i % 2, "C", *at) for i, at in enumerate(lattice(2, edge, DIAMOND))], "type element x y z")


def in_residues(residue, atoms, size=1):
    return [(i // size + 1, residue, *atom) for i, atom in enumerate(atoms)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (xyz([("N", 0, 0, 0), ("CA", 1.46, 0, 0), ("C", 2, 1.4, 0), ("O", 1.3, 2.4, 0)]), {"C": 2, "N": 1, "O": 1}),
        (xyz([("N", 0, 0, 0), ("Ca", 1.46, 0, 0), ("C", 2, 1.4, 0)]), {"C": 2, "N": 1}),
        (xyz([("O", 0, 0, 0), ("CA", 2.4, 0, 0), ("O", 4.8, 0, 0)]), {"Ca": 1, "O": 2}),
        (xyz([("O", 0, 0, 0), ("CR", 1.62, 0, 0), ("O", 3.24, 0, 0)]), {"Cr": 1, "O": 2}),
        (xyz(named(["NA", "CR", "NA", "CW", "CW"], [(*place, 0) for place in RING])), {"C": 3, "N": 2}),
        (gro([*in_residues("TFS", TFSI, 4), (2, "NI", "NI", 20, 20, 20)]), {"N": 1, "Ni": 1, "O": 1, "S": 2}),
        (gro(in_residues("SLAB", named(["PT"], lattice(2, 3.92, FCC)))), {"Pt": 32}),
        (
            gro(in_residues("ZEO", [("NA", 0, 0, 0), ("O1", 2.35, 0, 0), ("SI", 3.95, 0, 0)], 3)),
            {"Na": 1, "O": 1, "Si": 1},
        ),
        (gro(in_residues("MIN", named(["CA1", "O1"], lattice(3, 2.4)))), {"Ca": 14, "O": 13}),
        (gro(in_residues("DUM", named(["W", "C"], lattice(3, 2.15)))), {"C": 13, "W": 14}),
        (
            gro(in_residues("", [("CZ", 0, 0, 0), ("NE", 1.33, 0, 0), ("HE", 1.9, 0.83, 0)], 3)),
            {"C": 1, "H": 1, "N": 1},
        ),
        (xyz([("C", 0, 0, 0), ("Fe", 1.9, 0, 0), ("He", 3.6, 0, 0)]), {"C": 1, "Fe": 1, "He": 1}),
        (xyz([("O2'", 0, 0, 0), ("2HO'", 0.096, 0, 0)]), {"H": 1, "O": 1}),
        (xyz(named(["CA"], np.cumsum(np.tile(3.8 * np.eye(3), (8, 1)), axis=0))), {"C": 24}),
        (xyz(named(["CA"], lattice(3, 5.58, FCC))), {"Ca": 108}),
        (xyz([(f"CA{i}" if i % 2 else f"N{i}", 1.46 * i, 0, 0) for i in range(1000)]), {"C": 500, "N": 500}),
    ],
    ids=lambda value: "".join(value) if isinstance(value, dict) else "",
)
def test_the_neighbours_settle_a_doubtful_name(files, text, expected):
    assert files.species(files.write(text)) == expected


def test_a_rare_name_is_settled_among_many_others(files):
    water = [(i + 2, "SOL", "OW", *(place + 20)) for i, place in enumerate(lattice(32, 3.1))]
    name = files.write(gro([*water[:20000], *in_residues("TFS", TFSI, 4), *water[20000:]], box=120))
    assert files.species(name) == {"N": 1, "O": 32**3 + 1, "S": 2}
    assert "NI is N by the distance" in files.info(name)["species_reason"]
    assert files.rows(name, "--select=element N") == [20000]
    assert "no element 'Ni'" in files.refusal(name, "--select=element Ni", command="render")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (xyz(named(["W"] * 6 + ["CM", "OA"], lattice(4, 4.7))), "types"),
        (xyz(named(["C"], lattice(4, 4.7))), "types"),
        (gro(in_residues("CHEXE", named(["C1", "C2"], lattice(4, 3.5)), 2)), "types"),
        (pdb(in_residues("CHR", named(["CA"], lattice(4, 10)))), "types"),
        (pdb(in_residues("CHR", named(["CA"], lattice(4, 10))), element="C"), "types"),
        (pdb(in_residues("LYS", named(["BB", "SC1"], lattice(4, 3.3)), 2), element="C"), "types"),
        (xyz(named(["W"], lattice(3, 3.165, [(0, 0, 0), (0.5, 0.5, 0.5)]))), "elements"),
        (xyz(named(["Ar"], lattice(4, 12))), "elements"),
        (xyz(named(["NA", "CL"], lattice(3, 9))), "elements"),
        (
            xyz([(name, *(1.8897 * np.add(place, cell))) for cell in lattice(2, 3.1) for name, *place in WATER]),
            "elements",
        ),
        (pdb(in_residues("ALA", named(["CA"], lattice(4, 3.8)))), "atom-names"),
        (xyz(named([1, 3], lattice(3, 2.9))), "types"),
        (xyz(named([1, 3], lattice(3, 1.9))), "elements"),
        (xyz(named([29, 40], lattice(3, 2.7)), "Atoms. Timestep: 0"), "types"),
        (dump([(i, 1, "C", *place) for i, place in enumerate(lattice(3, 2.6))], "id type element x y z"), "types"),
        (
            dump([(i, 1, "C", *at) for i, at in enumerate(lattice(2, 3.57, DIAMOND))], "id type element x y z"),
            "elements",
        ),
        (dump(named(["H", "P"], lattice(4, 1.0)), "type x y z"), "types"),
        (dump(named(["H", "P"], lattice(3, 1.12)), "type x y z"), "types"),
        (xyz(named(["N"], np.random.default_rng(1).uniform(0, 40, (60, 3)))), "elements"),
        (dump(named(["W"], lattice(3, 7)), "element x y z"), "elements"),
        (two_types_called_carbon(3.57), "elements"),
        (two_types_called_carbon(3.72), "types"),
        (
            dump([(name, *np.add(place, cell)) for cell in lattice(2, 3.1) for name, *place in WATER], "type x y z"),
            "elements",
        ),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_the_distances_tell_atoms_from_beads(files, text, kind):
    assert files.info(files.write(text))["species_kind"] == kind


@pytest.mark.parametrize(("spacing", "kind"), [(3.57, "elements"), (11, "types")])
def test_the_order_of_the_rows_does_not_matter(files, spacing, kind):
    places = np.random.default_rng(1).permutation(lattice(14, spacing, DIAMOND))
    assert files.info(files.write(xyz(named(["C"], places))))["species_kind"] == kind


def test_beads_are_sized_by_their_spacing(files):
    name = files.write(xyz(named(["W"], lattice(3, 4.7))))
    assert (files.draw(name)[1] == files.draw(name, "--radius=2.35")[1]).mean() > 0.999
    assert "4.7 Å apart" in files.orbray("info", name).stdout


def test_the_legend_of_beads_is_that_of_types(files):
    beads = named(["W", "CM", "OA"], lattice(3, 4.7))
    as_xyz, as_types = files.write(xyz(beads), "a.xyz"), files.write(dump(beads, "type x y z"), "a.dump")
    legends = [files.draw(name, "--legend", "--size=480x320", "--view=top")[0][:, -48:] for name in (as_xyz, as_types)]
    assert (legends[0] != 255).any() and np.array_equal(*legends)


def test_a_flag_overrides_the_evidence(files):
    name = files.write(xyz([("N", 0, 0, 0), ("CA", 1.46, 0, 0)]))
    assert files.species(name, "--species=elements") == {"Ca": 1, "N": 1}
    assert files.species(name, "--species=atom-names") == {"C": 1, "N": 1}
    assert files.species(name, "--species=types") == {"CA": 1, "N": 1}
    assert files.info(name, "--species=types")["species_reason"] == "--species"


@pytest.mark.parametrize(
    ("comment", "first", "later"), [("Atoms. Timestep: 0", [1, 3], 2), ("", [1, 3], 2), ("", ["B", "B"], "A")]
)
def test_every_frame_is_read_alike(files, tmp_path, comment, first, later):
    rows = [(first[0], 0, 0, 0), (first[1], 1.6, 0, 0)]
    name = files.write(xyz(rows, comment) + xyz([*rows, (later, 0, 1.6, 0)], comment))
    assert [files.info(name, f"--frame={frame}")["species_kind"] for frame in (0, 1)] == ["types"] * 2
    flat = ("--size=96x64", "--samples=1", "--shading=flat", "--view=top")
    files.orbray("render", name, "--frames=all", *flat, "-o", "f%d.png", "--raw=id=i%d.npy")
    before, after = (pixels[np.load(tmp_path / f"i{i}.npy") == 0] for i, pixels in enumerate(pictures(tmp_path)))
    assert (before == after[0]).all() and tuple(before[0]) in TYPE_COLORS


def test_a_type_0_that_comes_later_shifts_no_colour(files, tmp_path):
    name = files.write(dump([(1, 1, 2, 5, 5)]) + dump([(1, 1, 2, 5, 5), (2, 0, 8, 5, 5)], step=1))
    files.orbray("render", name, "--frames=all", "--size=96x64", "--samples=1", "--shading=flat", "-o", "f%d.png")
    assert all(count_color(pixels, TYPE_COLORS[0]) > 0 for pixels in pictures(tmp_path))


@pytest.mark.parametrize(
    ("masses", "types", "expected"),
    [
        ([14.027, 15.999, 1.008, 15.035], [2, 3, 3], {"H": 2, "O": 1}),
        ([15.9994, 1.008, 1e-100], [1, 2, 3], {"EP": 1, "H": 1, "O": 1}),
        ([14.027, 15.999, 1.008], [1, 2, 3], {"1": 1, "2": 1, "3": 1}),
        ([1, 0.001], [1, 1, 2], {"1": 2, "2": 1}),
    ],
)
def test_unused_and_massless_types_spoil_nothing(files, masses, types, expected):
    rows = [(i + 1, kind, *place) for i, (kind, (_, *place)) in enumerate(zip(types, WATER, strict=True))]
    assert files.species(files.write(data(rows, masses))) == expected


def test_elements_follow_each_frames_types(files):
    start = [(1, 1, 2, 5, 5), (2, 2, 5, 5, 5)]
    topology = ("--topology", files.write(data(start, [63.546, 196.967]), "start.data"))
    name = files.write(
        dump(start) + dump([(1, 2, 2, 5, 5), start[1]], step=1) + dump([*start, (3, 1, 8, 5, 5)], step=2)
    )
    assert files.colors(name, *topology) == {0: COPPER, 1: GOLD}
    assert files.colors(name, *topology, "--frame=1", "--select=mass > 100 and element Au") == {0: GOLD, 1: GOLD}
    assert files.colors(name, *topology, "--frame=2") == {0: COPPER, 1: GOLD, 2: COPPER}
    assert files.species(name, *topology, "--frame=2") == {"Au": 1, "Cu": 2}


@pytest.mark.parametrize(
    "text", [dump([(2, 2, 5, 5), (2, 5, 5, 5)], "type x y z"), xyz([(2, 2, 5, 5), (2, 5, 5, 5)], "Atoms. Timestep: 9")]
)
def test_elements_follow_types_without_ids_too(files, text):
    topology = files.write(data([(1, 1, 2, 5, 5), (2, 2, 5, 5, 5)], [63.546, 196.967]), "start.data")
    assert files.species(files.write(text), "--topology", topology) == {"Au": 2}


def test_the_corpus_has_beads_only_where_it_is_coarse_grained(files, corpus):
    paths = [path for kind in ("gro", "pdb", "ent") for path in corpus.glob(f"*/*.{kind}*")]
    beads = [path.name for path in paths if files.info(path)["species_kind"] == "types"]
    assert beads == ["martini_dppc_chol_bilayer.gro.gz"] and len(paths) > 15
