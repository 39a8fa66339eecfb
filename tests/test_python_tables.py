"""Tables in Python are read by their columns' names, as the same table is from a CSV file."""

import csv
import re
from collections import namedtuple

import numpy as np
import pytest

RANDOM = np.random.default_rng(3)
COUNT = 60
X, Y, Z = RANDOM.uniform(0, 10, (3, COUNT))
POSITIONS = np.column_stack([X, Y, Z])
SIZES = RANDOM.uniform(0.2, 0.9, COUNT)
IDS = np.arange(1, COUNT + 1)
KINDS = RANDOM.integers(1, 4, COUNT)
SYMBOLS = np.array(["", "Cu", "O", "Zr"])[KINDS]
XYZ = {"x": X, "y": Y, "z": Z}
LOOK = {"size": (160, 120), "samples": 2, "device": "cpu"}


@pytest.fixture
def draw(package):
    return lambda source, **keywords: np.asarray(package.render(source, **LOOK, **keywords))


@pytest.fixture
def saved(tmp_path):
    def save(table):
        with open(path := tmp_path / "table.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([table, *zip(*(np.asarray(c).tolist() for c in table.values()), strict=True)])
        return path

    return save


def as_structured(table):
    return np.rec.fromarrays(list(table.values()), dtype=[(name, np.asarray(c).dtype) for name, c in table.items()])


@pytest.fixture(params=["dict", "structured", "pandas", "polars", "pyarrow"])
def make(request):
    if request.param in ("dict", "structured"):
        return dict if request.param == "dict" else as_structured
    module = pytest.importorskip(request.param)
    return module.table if request.param == "pyarrow" else module.DataFrame


@pytest.mark.parametrize(
    ("table", "keywords"),
    [
        ({"id": IDS, **XYZ}, {}),
        ({"Z": Z, "Type": KINDS, "Y": Y, "X": X, "Diameter": SIZES}, {"legend": True}),
        ({"x [nm]": X, "y [Å]": 10 * Y, "z [nm]": Z, "Radius (pm)": 1000 * SIZES}, {"scale_bar": True}),
        ({"vel_x": Y, "vel_y": SIZES, "pos_x": X, "pos_y": Y, "pos_z": Z}, {"color_by": "velocity"}),
        ({"X (pix)": Z, "Y (pix)": X, "X (um)": X, "Y (um)": Y}, {"color_by": '"X (pix)"'}),
        ({"type": KINDS, "species": SYMBOLS, **XYZ}, {"legend": True, "select": "type != 2"}),
        ({"species": KINDS, "type": -(KINDS % 2), **XYZ}, {"legend": True, "color_by": "type"}),
        ({"element": 1000 * KINDS, **XYZ}, {"legend": True}),
        ({"symbol": SYMBOLS, **XYZ}, {"legend": True}),
        ({**XYZ, 'a "b", c': IDS, "Höhe [nm]": SIZES}, {"color_by": "Höhe", "legend": True}),
        ({**XYZ, "phase": np.array(["", "ice", "gas", "a, b"])[KINDS]}, {"color_by": "phase", "select": "x > 2"}),
        ({**XYZ, "alive": KINDS > 1}, {"color_by": "alive", "legend": True}),
        (
            {"cell": KINDS, "bonds": IDS, "position": SIZES, "periodic": IDS, **XYZ},
            {"select": "cell == 2 or bonds < 9"},
        ),
        ({**XYZ, "z": np.full(COUNT, np.nan)}, {}),
        ({name: values.astype(str) for name, values in {**XYZ, "radius": SIZES}.items()}, {}),
        ({**XYZ, **{f"gene{i}": SIZES * i for i in range(400)}}, {"color_by": "gene399"}),
    ],
)
def test_a_table_looks_like_its_csv_file(draw, saved, make, table, keywords):
    is_flat = np.isnan(table.get("z", Z).astype(float)).all()
    expected = draw(saved({**table, "z": [""] * COUNT} if is_flat else table), **keywords)
    assert np.array_equal(draw(make(table), **keywords), expected)


def test_columns_in_any_order_are_the_positions(draw, make):
    table = {"id": IDS, "radius": SIZES, "vx": SIZES, **XYZ}
    for seed in range(4):
        order = np.random.default_rng(seed).permutation(list(table)).tolist()
        assert np.array_equal(draw(make({name: table[name] for name in order})), draw(POSITIONS, radius=SIZES))


def test_dictionaries_with_rows_of_numbers(draw):
    expected = draw(POSITIONS, radius=0.5, types=KINDS)
    for name in ("position", "positions", "pos", "xyz"):
        table = {"velocity": POSITIONS[::-1], name: POSITIONS, "radius": 0.5, "type": KINDS, "step": 7}
        assert np.array_equal(draw(table), expected)
    rgb, box = POSITIONS / 10, np.eye(3) * 30
    table = {**XYZ, "color": rgb, "cell": box, "periodic": [True] * 3, "bonds": [[0, 1]]}
    assert np.array_equal(draw(table, cell=True, bonds="file"), draw(POSITIONS, color=rgb, cell=box, bonds=[[0, 1]]))
    assert np.array_equal(draw(table, color="red"), draw(POSITIONS, color="red"))
    row = namedtuple("row", "id x y z")
    assert np.array_equal(draw([row(*each) for each in zip(IDS, X, Y, Z, strict=True)]), draw(POSITIONS))


def test_what_pandas_adds(package, draw, tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": IDS, **XYZ, "type": KINDS, "universe": 1, "detach": 2})
    frame["phase"] = pandas.Categorical(np.array([None, None, "ice", "gas"])[KINDS])
    frame["note"] = pandas.array([None, "n" * 5000, *SYMBOLS[2:]], "string")
    frame["count"] = pandas.array([None, *SIZES[1:]], "Float64")
    frame["when"] = pandas.to_datetime(KINDS, unit="D")
    frame["other"] = [{"a": 1}] * COUNT
    frame = frame[frame.x > 1].set_index("id")
    frame.to_csv(path := tmp_path / "frame.csv")
    for keywords in ({"select": "id > 30"}, *({"color_by": name} for name in ("phase", "note", "count", "when"))):
        assert np.array_equal(draw(frame, **keywords), draw(path, **keywords)), keywords
    assert np.array_equal(draw(frame, color_by=frame.phase), draw(path, color_by="phase"))
    assert np.array_equal(draw(frame, select=frame["count"] > 0), draw(path, select="count > 0"))
    assert np.array_equal(draw(pandas.DataFrame(POSITIONS)), draw(POSITIONS))
    assert np.array_equal(draw(pandas.DataFrame({"pos": list(POSITIONS)})), draw(POSITIONS))
    assert np.array_equal(draw(frame, color=frame.x.map(lambda _: (1, 0, 0, 1))), draw(frame, color="red"))
    assert np.array_equal(draw(frame, color_by=pandas.cut(frame.x, [0, 5, 10])), draw(frame, types=frame.x // 5 + 1))
    with pytest.raises(package.ArgumentError, match="another order"):
        draw(frame.sort_values("x"), color=frame.z)


def test_what_arrow_and_polars_add(draw):
    arrow, polars = pytest.importorskip("pyarrow"), pytest.importorskip("polars")
    phases = np.array([None, None, "ice", "gas"])[KINDS].tolist()
    odd = {"ragged": [[1], [1, 2]] * 30, "record": [{"a": 1, "b": "u"}] * COUNT, "nothing": [None] * COUNT}
    table = arrow.table({**XYZ, **odd, "phase": arrow.array(phases).dictionary_encode()})
    for source in (table, polars.from_arrow(table)):
        assert np.array_equal(draw(source, color_by="phase"), draw(POSITIONS, color_by=[p or "" for p in phases]))


def test_keywords_come_before_columns_and_hide_none(draw, make):
    table = make({**XYZ, "Diameter": IDS, "Type": IDS, "species": SYMBOLS, "value": IDS})
    expected = draw(POSITIONS, radius=SIZES, elements=SYMBOLS[::-1])
    assert np.array_equal(draw(table, radius=SIZES, elements=SYMBOLS[::-1]), expected)
    assert np.array_equal(draw(table, radius=SIZES, types=KINDS), draw(POSITIONS, radius=SIZES, types=KINDS))
    expected = draw(POSITIONS, radius=SIZES, color=X, select=IDS > 20)
    assert np.array_equal(draw(table, radius=SIZES, color=X, select="value > 20"), expected)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"a": X, "b": Y, "c": Z}, 'there are "a", "b", "c"'),
        ({"x": X, "vy": Y}, 'there are "x", "vy"'),
        ({"head_x": X, "head_y": Y, "tail_x": Y, "tail_y": Z}, "both 'head_x' and 'tail_x'"),
        ({"x": SYMBOLS, "y": Y}, f"row 0: x is '{SYMBOLS[0]}'"),
        ({"x": X, "y": np.where(IDS == 8, np.nan, Y)}, "row 7: y is not finite"),
    ],
)
def test_doubtful_coordinates_are_named(package, make, table, words):
    with pytest.raises(package.Error, match=re.escape(words)):
        package.render(make(table), **LOOK)


def test_a_renderer_follows_tables(package, draw, make):
    renderer = package.Renderer(make({"type": KINDS, **XYZ}), steady=False, **LOOK)
    assert np.array_equal(renderer.render(), draw(POSITIONS, types=KINDS))
    renderer.update(POSITIONS[::-1])
    assert np.array_equal(renderer.render(), draw(POSITIONS[::-1], types=KINDS))
    renderer.update(make({"id": IDS[:9], "pos_y": Y[:9], "pos_x": X[:9]}))
    assert np.array_equal(renderer.render(), draw(POSITIONS[:9, :2]))
    with pytest.raises(package.ArgumentError, match="give the table again"):
        renderer.update(POSITIONS[:9])
    renderer.update(POSITIONS)
    assert np.array_equal(renderer.render(), draw(POSITIONS))


def test_a_steady_renderer_reads_many_rows_by_their_headings(package, device):
    """A GPU reads plain arrays itself."""
    positions, radii = RANDOM.uniform(0, 30, (5000, 3)), RANDOM.uniform(0.1, 1, 5000)
    keywords = {**LOOK, "device": device}
    expected = package.Renderer(positions, radius=radii, select="all", **keywords).render()
    for table in (dict(zip("xyz", positions.T, strict=True)), {"position": positions}):
        assert np.array_equal(package.Renderer({**table, "diameter_nm": 2 * radii}, **keywords).render(), expected)


@pytest.mark.parametrize("ids", [IDS, IDS - 1, IDS**2, RANDOM.permutation(IDS), RANDOM.permutation(3 * IDS), KINDS])
def test_a_first_column_that_counts_is_ambiguous(package, draw, ids):
    array = np.column_stack([ids, POSITIONS])
    with pytest.raises(package.ArgumentError, match='column_names="id,x,y,z"'):
        package.render(array)
    assert np.array_equal(draw(array, column_names="id, x, y, z"), draw(POSITIONS))
    assert np.array_equal(draw(array, column_names=("x", "y", "z", "radius")), draw(array[:, :3], radius=Z))


@pytest.mark.parametrize("x", [np.sort(X), 0 * X, IDS - 30, IDS[:1]])
def test_other_first_columns_are_x(draw, x):
    array = np.column_stack([x, POSITIONS[: len(x)]])
    assert np.array_equal(draw(array), draw(array[:, :3], radius=array[:, 3]))


def test_a_lattice_with_radii_is_no_list_of_types(draw):
    sites = np.indices((4, 4, 4)).reshape(3, -1).T
    for positions, radii in ((sites, RANDOM.uniform(0.2, 0.5, 64)), (sites * (2, 1.5, 1.5), np.full(64, 0.5))):
        assert np.array_equal(draw(np.column_stack([positions, radii])), draw(positions, radius=radii))


def test_column_names(package, draw):
    wide, expected = np.column_stack([IDS, Z, KINDS, Y, SIZES, X]), draw(POSITIONS, types=KINDS)
    assert np.array_equal(draw(wide, column_names="_,z,type,y,_,x"), expected)
    assert np.array_equal(draw(dict(zip("abcdef", wide.T, strict=True)), column_names="_ z type y _ x"), expected)
    for kind in (str, object):
        mixed = np.column_stack([SYMBOLS.astype(kind), POSITIONS.astype(kind)])
        assert np.array_equal(draw(mixed, column_names="element,x,y,z"), draw(POSITIONS, elements=SYMBOLS))
    for names, words in ((None, "column_names="), ("x,y,z", "3 names, but there are 6"), ("x,x,y,z,_,_", "both 'x'")):
        with pytest.raises(package.ArgumentError, match=words):
            package.render(wide, column_names=names)

    renderer = package.Renderer(wide[:9], column_names="_,z,type,y,_,x", steady=False, **LOOK)
    renderer.update(wide)
    renderer.update()
    assert np.array_equal(renderer.render(), expected)
    renderer.update(column_names="_,z,_,y,radius,x")
    assert np.array_equal(renderer.render(), draw(POSITIONS, radius=SIZES))
    renderer.update({"type": KINDS, **XYZ})
    assert np.array_equal(renderer.render(), expected)
    renderer.update(POSITIONS[:9], column_names=None)
    assert np.array_equal(renderer.render(), draw(POSITIONS[:9]))
