"""Several files as one trajectory, and movies that are true to every frame of it."""

import gzip
import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest
from movie_tools import pictures
from particle_tools import TYPE_COLORS, WATER, count_color, dump, gro, xyz
from test_file_content import ball_colors, xtc

FLAT = ("--samples=1", "--shading=flat", "--device=cpu", "--view=top")
YELLOW = (253, 231, 37)


def counts_played(files, *inputs):
    """The particles in each frame of the movie, which tell the files apart."""
    for old in files.folder.glob("id*.npy"):
        old.unlink()
    files.orbray("render", *inputs, *FLAT, "--size=96x64", "--radius=0.4", "-o", "f%02d.ppm", "--raw=id=id%02d.npy")
    return [len(np.unique(np.load(path))) - 1 for path in sorted(files.folder.glob("id*.npy"))]


def write_series(files, names, comment=""):
    """File i has i + 1 particles."""
    for i, name in enumerate(names):
        files.write(xyz([("Ar", x, 0, 0) for x in range(i + 1)], comment.format(100 * i)), name)


@pytest.mark.parametrize(
    "names",
    [
        ["t_0.05.xyz", "t_0.1.xyz", "t_0.15.xyz", "t_0.2.xyz"],
        ["t_0.5.xyz", "t_1.xyz", "t_1.5.xyz", "t_10.xyz"],
        ["t_-2.xyz", "t_-0.5.xyz", "t_0.xyz", "t_1.xyz"],
        ["t-2.xyz", "t-9.xyz", "t-10.xyz", "t-100.xyz"],
        ["t1.0.xyz", "t1.500.xyz", "t1.1000.xyz", "t1.1500.xyz"],
        ["t1.8.xyz", "t1.9.xyz", "t1.10.xyz", "t1.11.xyz"],
        ["t_1e-05.xyz", "t_0.0001.xyz", "t_0.001.xyz", "t_1.xyz"],
    ],
    ids=lambda names: names[0],
)
def test_files_go_by_the_values_of_their_numbers(files, names):
    write_series(files, names)
    assert counts_played(files, "t*.xyz") == counts_played(files, *sorted(names)) == [1, 2, 3, 4]


@pytest.mark.parametrize("names", [["t_warm.xyz", "t_hot.xyz", "t_cool.xyz"], ["t_1.2.xyz", "t_1.9.xyz", "t_1.11.xyz"]])
def test_steps_decide_where_the_names_do_not(files, names):
    write_series(files, names, "step={}")
    assert counts_played(files, "t_*.xyz") == counts_played(files, *sorted(names)) == [1, 2, 3]


def test_any_other_order_stays_as_typed(files):
    write_series(files, ["T300.xyz", "T600.xyz", "T900.xyz", "T1200.xyz", "warm.xyz"], "step={}")
    assert counts_played(files, "T900.xyz", "T600.xyz", "T300.xyz") == [3, 2, 1]
    assert counts_played(files, "T300.xyz", "T900.xyz", "T600.xyz", "T300.xyz") == [1, 3, 2, 1]
    assert counts_played(files, "warm.xyz", "T1200.xyz", "T300.xyz", "T600.xyz") == [5, 1, 2, 4]


def test_earlier_outputs_are_no_frames(files):
    write_series(files, ["dump.0", "dump.5"])
    files.orbray("render", "dump.5", "--size=8x8", "--stats=dump.json", "--raw=id=dump.ids.npy")
    matches = sorted(path.name for path in files.folder.glob("dump.*"))
    assert len(matches) == 5 and counts_played(files, "dump.*") == counts_played(files, *matches) == [1, 2]


def piece(step, rank, columns="id type x y z"):
    """At step 100, the last of three processes has no particles."""
    rows = [] if (step, rank) == (100, 2) else [(2 * rank + i + 1, 1, 2 * rank + i, 5, 5) for i in range(2)]
    return dump([row[-len(columns.split()) :] for row in rows], columns, step)


@pytest.mark.parametrize("name", ["dump.{step}.{rank}", "dump.{rank}.{step}", "dump.{rank}", "dump.{rank}.gz"])
def test_pieces_make_whole_frames(files, name):
    for step in (0, 20, 100):
        for rank in range(3):
            with (gzip.open if "gz" in name else open)(files.folder / name.format(step=step, rank=rank), "at") as file:
                file.write(piece(step, rank))
    expanded = sorted(path.name for path in files.folder.iterdir())
    for inputs in (["dump.*"], [name.format(step="*", rank="%")], expanded):
        assert counts_played(files, *inputs) == [6, 6, 4]
    assert files.info("dump.*")["frames"] == 3 and files.info("dump.*", "--frame=2")["particles"] == 4


def test_the_pieces_of_one_frame_are_a_picture(files):
    names = [files.write(piece(0, rank), f"dump.0.{rank}") for rank in range(3)]
    assert files.rows(*names, "--select=id > 1") == [1, 2, 3, 4, 5]
    files.write(piece(0, 1).replace("3 5 5", "3 5 oops"), names[1])
    assert "dump.0.1:11: z is 'oops'" in files.refusal("dump.0.*", command="render")


def test_without_ids_only_the_pattern_tells_of_pieces(files):
    for rank in range(2):
        files.write(piece(0, rank, "x y z"), f"dump.{rank}")
    assert (counts_played(files, "dump.*"), counts_played(files, "dump.%")) == ([2, 2], [4])


def test_copies_of_a_system_are_frames(files):
    assert counts_played(files, *(files.write(piece(0, 0), f"dump.{copy}") for copy in range(2))) == [2, 2]


def test_a_last_frame_that_lacks_pieces_is_left_out(files):
    for step, rank in [(0, 0), (0, 1), (20, 0)]:
        files.write(piece(step, rank), f"dump.{step}.{rank}")
    result = files.orbray("info", "dump.*.%", "--json")
    assert json.loads(result.stdout)["frames"] == 1 and "lacks some of its pieces" in result.stderr


def write_run(files, name, steps=(0, 20)):
    for step in steps:
        for rank in range(2):
            files.write(piece(step, rank), name.format(step=step, rank=rank))


def test_two_runs_in_pieces_are_not_drawn_over_each_other(files):
    write_run(files, "cold.{step}.{rank}")
    write_run(files, "hot.{step}.{rank}")
    for inputs in (["cold.*", "hot.*"], ["cold.*.%", "hot.*.%"], ["[ch]o*"]):
        assert counts_played(files, *inputs) == [4] * 4
    for run in range(2):
        write_run(files, f"run{run}.{{step}}.{{rank}}")
    assert "give each run a pattern of its own" in files.refusal("run*")


def test_a_part_of_a_system_is_no_piece_of_it(files):
    rows = [(i + 1, 1, i % 10, i // 10, 5) for i in range(40)]
    assert files.info(files.write(dump(rows[3:4]), "dump.0"), files.write(dump(rows), "dump.1"))["frames"] == 2


@pytest.mark.parametrize("step", [20, 40])
def test_a_frame_with_an_empty_piece_is_left_out(files, step):
    write_run(files, "dump.{step}.{rank}", (0, 20, 40))
    files.write("", f"dump.{step}.1")
    assert counts_played(files, "dump.*") == [4, 4]


def test_arrays_of_particles_stay_in_a_pattern(files):
    write_series(files, ["run_0.xyz"])
    np.save(files.folder / "run_1.npy", np.eye(3))
    assert files.info("run_*")["frames"] == 2
    assert "run_2.png" in files.refusal("run_0.xyz", "run_2.png")


@pytest.mark.parametrize(("copies", "label", "frames"), [(1, "type", 1), (2, "type", 3), (1, "element", 2)])
def test_a_dump_takes_only_a_topology_that_it_needs(files, copies, label, frames):
    first = files.write(xyz([("O", 1, 1, 1)]) * copies, "start.xyz")
    second = files.write(dump([(1, "O" if label == "element" else 1, 2, 2, 2)], f"id {label} x y z"), "run.dump")
    assert files.info(first, second)["frames"] == frames


def test_types_of_one_element_keep_their_colours(files, tmp_path):
    frames = [[(i + 1, kind, 2 * i + 1, 5, 5) for i, kind in enumerate(kinds)] for kinds in ([1, 3], [1, 2, 3])]
    name = files.write("".join(dump(rows, step=step) for step, rows in enumerate(frames)))
    files.orbray(
        "render", name, "--frames=all", *FLAT, "--size=96x64", "--types=C C O", "--color-by=type", "-o", "f%d.png"
    )
    assert [count_color(pixels, TYPE_COLORS[2]) > 0 for pixels in pictures(tmp_path)] == [True, True]


@pytest.mark.parametrize("inputs", [["a.gro", "a.xtc"], ["a.xtc", "a.gro"], ["a.*"]])
def test_a_structure_beside_a_trajectory_is_its_topology(files, tmp_path, inputs):
    files.write(gro([(1, "SOL", *atom) for atom in WATER]), "a.gro")
    (tmp_path / "a.xtc").write_bytes(xtc(np.array([place for _, *place in WATER]) / 10, 3) * 2)
    files.orbray("render", *inputs, *FLAT, "--size=96x64", "-o", "f%d.png")
    assert [count_color(pixels, (255, 13, 13)) > 100 for pixels in pictures(tmp_path)] == [True, True]


def write_spike(files, frames=200, particles=4):
    """Frames 1 and 2, which no even sample takes, have a third type and far more energy."""

    def rows(step):
        spikes = step in (1, 2)
        return [
            (i + 1, 3 if spikes and i == 0 else 1, 2 * i + 1, 5, 5, 100.5 * spikes + 0.1 * i) for i in range(particles)
        ]

    return files.write("".join(dump(rows(step), "id type x y z ke", step) for step in range(frames)))


def test_the_legend_lists_what_any_frame_draws(files, tmp_path):
    flags = (*FLAT, "--size=300x200", "--text-scale=3", "--legend", "-o", "f%03d.png")
    files.orbray("render", write_spike(files), "--frames=:70", *flags)
    assert ball_colors(pictures(tmp_path, "f000.png")[0], TYPE_COLORS) == [TYPE_COLORS[0], TYPE_COLORS[2]]


def test_the_colour_range_covers_every_frame(files, tmp_path):
    name = write_spike(files)
    files.orbray("render", name, "--frames=all", *FLAT, "--size=48x32", "--color-by=ke", "-o", "f%03d.png")
    assert np.flatnonzero([count_color(pixels, YELLOW) for pixels in pictures(tmp_path)]).tolist() == [1, 2]


def test_a_selection_is_refused_only_if_no_frame_meets_it(files, tmp_path):
    name, flags = write_spike(files), ("--frames=all", *FLAT, "--size=48x32", "-o", "f%03d.png")
    files.orbray("render", name, *flags, "--select=ke > 5")
    assert np.flatnonzero([(pixels != 255).any() for pixels in pictures(tmp_path)]).tolist() == [1, 2]
    assert "no particle meets" in files.refusal(name, *flags, "--select=ke > 500", command="render")


def test_whole_numbers_in_the_first_frames_do_not_make_categories(files, tmp_path):
    frames = [[(i, 1, 2 * i, 5, 5, 0.25 * step * i) for i in range(4)] for step in range(3)]
    name = files.write("".join(dump(rows, "id type x y z ke", step) for step, rows in enumerate(frames)))
    files.orbray("render", name, "--frames=all", *FLAT, "--size=48x32", "--color-by=ke", "-o", "f%d.png")
    first, _, last = pictures(tmp_path)
    assert count_color(first, (68, 1, 84)) == (first != 255).any(axis=2).sum() and count_color(last, YELLOW) > 0


def run_text(frames, seed):
    places = np.random.default_rng(seed).uniform(0, 10, (frames, 200, 3)).round(3)
    return "".join(dump([(i, 1, *at) for i, at in enumerate(frame)], step=step) for step, frame in enumerate(places))


def change(path, how):
    with path.open("a" if how == "grown" else "r+") as file:
        file.truncate(100) if how == "shrunk" else file.write(run_text(40, seed=2))


@pytest.mark.parametrize("how", ["shrunk", "rewritten", "grown"])
def test_a_movie_notices_that_its_input_has_changed(command, files, tmp_path, how):
    name = files.write(run_text(40, seed=1), "run.dump")
    words = [command, "render", name, "--frames=all", "--device=cpu", "--size=40x30", "-o", "f%02d.png"]
    words += ["--samples=1e9", "--time-limit=0.05"]  # So the movie lasts as long on any machine.
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True, env=os.environ) as process:
        while not (tmp_path / "f00.png").exists() and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
        change(tmp_path / name, how)
        process.send_signal(signal.SIGCONT)
        message = process.communicate()[1]
    if how == "grown":
        assert process.returncode == 0 and len(pictures(tmp_path)) == 40
    else:
        assert (
            process.returncode == 1
            and f"run.dump: the file has {'shrunk' if how == 'shrunk' else 'been rewritten'}" in message
        )


@pytest.mark.parametrize("how", ["shrunk", "rewritten"])
def test_a_renderer_notices_too(package, files, tmp_path, how):
    path = tmp_path / files.write(run_text(5, seed=1), "run.dump")
    with package.Renderer(path, size=(16, 16), device="cpu") as renderer:
        renderer.render(frame=0)
        renderer.render(frame=1)
        change(path, how)
        with pytest.raises(package.InputError, match=r"run\.dump: the file has"):
            renderer.render(frame=3)


def test_the_viewer_notices_too(viewer, files, tmp_path):
    client = viewer(files.write(run_text(5, seed=1), "run.dump")).connect()
    assert client.view({"frame": "1"})["type"] == "frame"
    change(tmp_path / "run.dump", "shrunk")
    assert "run.dump: the file has shrunk" in json.dumps(client.view({"frame": "3"}))


def test_a_renderer_may_be_given_another_topology(package, files, tmp_path):
    path = tmp_path / files.write(dump([(1, 1, 5, 5, 5)]), "run.dump")
    with package.Renderer(path, size=(16, 16), device="cpu", shading="flat") as renderer:
        for symbol, color in [("Cu", (200, 128, 51)), ("O", (255, 13, 13))]:
            topology = tmp_path / files.write(xyz([(symbol, 0, 0, 0)]), f"{symbol}.xyz")
            assert count_color(np.asarray(renderer.render(topology=topology))[..., :3], color) > 0


def test_a_rewritten_array_is_noticed_whatever_its_zeros(package, tmp_path):
    def write(seed):
        np.save(tmp_path / "a.npy", np.pad(np.random.default_rng(seed).random((500, 3)), ((0, 0), (0, 3))))

    write(1)
    with package.Renderer(tmp_path / "a.npy", size=(16, 16), device="cpu", column_names="x y z a b c") as renderer:
        renderer.render()
        write(2)
        with pytest.raises(package.InputError, match="rewritten"):
            renderer.render(radius=0.01)
