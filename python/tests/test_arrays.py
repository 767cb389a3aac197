"""Shapes and layouts from arrays, and back."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
import shapely
import tomllib
import trimesh
from scipy.spatial.transform import Rotation

import cairnpack
from cairnpack import InputError, Layout, Mesh, Part, Polygon

BRICK = trimesh.creation.box((2, 1, 1))
FRAME = [(0, 0), (4, 0), (4, 4), (0, 4)], [[(1, 1), (3, 1), (3, 3), (1, 3)]]
QUICK = {"runs": 1, "count": 3}


def test_a_mesh_pours_alike_from_a_file_arrays_and_trimesh(tmp_path):
    BRICK.export(tmp_path / "brick.obj")
    arrays = (np.asfortranarray(BRICK.vertices, np.float32), BRICK.faces.astype(np.int16))
    first, *others = (
        cairnpack.pour(shape, container="box:4x4x4", **QUICK)
        for shape in (tmp_path / "brick.obj", BRICK, arrays, Mesh(*arrays), [BRICK])
    )
    assert first.parts[0].volume == pytest.approx(2)
    assert all(np.array_equal(own.layout.positions, first.layout.positions) for own in others)


def test_a_mesh_has_its_units_and_can_be_the_container():
    part = Mesh(BRICK.vertices, BRICK.faces, name="brick", units="cm")
    room = trimesh.creation.box((50, 50, 50))
    room.units = "millimeters"
    result = cairnpack.pour(part, container=room, quiet=True, **QUICK)
    assert (result.units, result.parts[0].name) == ("mm", "brick")
    assert result.density.mean == pytest.approx(3 * 2000 / 50**3)


def test_a_mended_mesh_gives_a_note_unless_quiet():
    inside_out = Mesh(BRICK.vertices, BRICK.faces[:, ::-1], name="brick")
    with pytest.warns(cairnpack.Note, match="^<brick>: .*inside out"):
        cairnpack.pour(inside_out, container="box:4x4x4", **QUICK)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        cairnpack.pour(inside_out, container="box:4x4x4", quiet=True, **QUICK)


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        (Mesh(BRICK.vertices, BRICK.faces[1:], name="lid"), "^<lid>: .*not closed"),
        (Mesh(BRICK.vertices, BRICK.faces + 1), "^<mesh>: "),
        (Mesh(BRICK.vertices, BRICK.faces - 1), "^triangles: not all are whole"),
        (Mesh(BRICK.vertices, BRICK.faces / 2), "^triangles: not all are whole"),
        (Mesh(BRICK.vertices * np.nan, BRICK.faces), "^vertices: row 0 is not finite"),
        (BRICK.vertices, r"^outline: its shape is \(8, 3\)"),
        ([(0, 0), (1, 0), (1,)], "^outline: this is no array"),
        (shapely.MultiPolygon([FRAME]), "not one polygon"),
    ],
)
def test_bad_arrays_are_refused(shape, message):
    with pytest.raises(InputError, match=message):
        cairnpack.pour(shape, container="box:4x4x4")


def test_other_objects_are_no_shapes_or_layouts():
    with pytest.raises(TypeError, match="no shape"):
        cairnpack.pour(3, container="box:4x4x4")
    with pytest.raises(TypeError, match="no layout"):
        cairnpack.check(np.zeros((2, 3)))


@pytest.mark.parametrize("frame", [Polygon(*FRAME), shapely.Polygon(*FRAME)])
def test_nested_polygons_are_where_their_transforms_say(frame):
    wedge = np.array([(0, 0), (1.5, 0), (0, 1)])
    remnant = [(0, 0), (20, 0), (20, 5), (0, 9)]
    result = cairnpack.nest(
        Part(frame, 2, [0, 90]), wedge, sheet=remnant, mirror=True, iterations=99
    )
    layout = result.layout
    assert result.part_area == pytest.approx(2 * 12 + 0.75)
    assert np.sin(2 * layout.rotations[layout.shape_indices == 0]) == pytest.approx([0, 0])
    shapes = [shapely.Polygon(*FRAME), shapely.Polygon(wedge)]
    placed = [
        shapely.affinity.affine_transform(shapes[index], [*matrix[:2, :2].flat, *matrix[:2, 2]])
        for index, matrix in zip(layout.shape_indices, layout.transforms, strict=True)
    ]
    covered = shapely.union_all(placed) & shapely.Polygon(remnant)
    assert covered.area == pytest.approx(result.part_area)


def test_a_layout_gives_back_its_arrays_also_through_a_file(tmp_path):
    random = np.random.default_rng(1)
    turns = Rotation.from_quat(random.normal(size=(50, 4)))
    arrays = {
        "positions": random.normal(size=(3, 50)).T,
        "rotations": turns.as_quat(),
        "shape_indices": random.integers(2, size=50),
        "scales": random.uniform(1, 2, 50),
        "mirrored": random.random(50) < 0.5,
        "masses": np.where(random.random(50) < 0.5, np.nan, 2.0),
        "fixed": random.random(50) < 0.5,
        "sheets": random.integers(3, size=50),
        "names": [f"body {i}" for i in range(50)],
    }
    built = Layout(["cube:16mm", BRICK], container="box:9x9x9", units="cm", **arrays)
    layout = Layout.read(*built.save(tmp_path / "layout.json"))
    assert layout == built == Layout.from_dict(built.to_dict())
    assert layout.to_dict() == json.loads((tmp_path / "layout.json").read_text())
    assert (layout.units, layout.shapes[0]["size"]) == ("cm", pytest.approx([1.6] * 3))
    for name, array in arrays.items():
        np.testing.assert_array_equal(getattr(layout, name), array)

    point = np.array([1.0, 2.0, 3.0])
    own = np.where(layout.mirrored[:, None], point * [-1, 1, 1], point) * layout.scales[:, None]
    moved = layout.transforms @ [*point, 1]
    assert moved[:, :3] == pytest.approx(layout.positions + turns.apply(own))
    assert pd.DataFrame(layout.columns())["qw"].tolist() == layout.rotations[:, 3].tolist()
    with pytest.raises(ValueError, match="read-only"):
        layout.positions[0] = 0


def test_built_layouts_are_checked_and_stood():
    overlapping = cairnpack.check(Layout("disc:1", [(0, 0), (0.9, 0)]))
    assert (overlapping.valid, overlapping.overlap) == (False, pytest.approx(0.1, abs=1e-3))
    for offset, verdict in [(0.4, "stable"), (0.6, "unstable")]:
        pair = Layout("cube:1", [(0, 0, 0.5), (offset, 0, 1.5)])
        assert cairnpack.stand(pair).verdict == verdict


def test_an_empty_layout_has_empty_arrays():
    layout = Layout("square:1", np.empty((0, 2)))
    assert (layout.positions.shape, layout.transforms.shape) == ((0, 2), (0, 3, 3))
    assert pd.DataFrame(layout.columns()).empty


@pytest.mark.parametrize(
    ("shapes", "options", "message"),
    [
        ("cube:1", {"rotations": [0.5, 0.5]}, r"^rotations: its shape is \(2,\)"),
        ("cube:1", {"rotations": [0, 0, 0, 2]}, r"^placements\[0\]: this is no rotation"),
        ("cube:1", {"shape_indices": [0, 1]}, r"^placements\[1\]: there is no shape 1"),
        ("cube:1", {"scales": [1, 2, 3]}, "^scales: "),
        ("cube:1", {"names": ["one"]}, "^names: "),
        ("square:1", {}, "2D shape"),
        (["cube:1", "sphere:1"], {}, "shape_indices"),
    ],
)
def test_a_malformed_layout_is_refused(shapes, options, message):
    with pytest.raises(InputError, match=message):
        Layout(shapes, [(0, 0, 0), (2, 0, 0)], **options)


def test_scattered_regions_fit_together_by_their_ids():
    left, right, whole = (
        cairnpack.scatter(region=(x0, 0, x1, 64)).layout
        for x0, x1 in [(-64, 0), (0, 64), (-64, 64)]
    )
    assert len(left) and len(right) and (left.positions[:, 0] < 0).all()
    assert sorted([*left.ids, *right.ids]) == sorted(set(whole.ids))


def test_a_layouts_shapes_keep_their_unit():
    first = cairnpack.pour("cube:16mm", container="box:2x2x2in", runs=1).layout
    again = cairnpack.pour(first.shapes[0], container="box:50x50x50mm", count=1, runs=1)
    assert again.parts[0].size == pytest.approx([16] * 3)
    again = cairnpack.pour("cube:16mm", container=first.container, runs=1)
    assert again.grid_count == 27


def test_the_columns_are_those_of_the_csv_file(tmp_path):
    layout = cairnpack.Layout("rect:2x1", [(0, 0), (5, 0)], [0.5, 1], names="ab", masses=3)
    cairnpack.export(layout, tmp_path / "a.csv")
    ours, file = pd.DataFrame(layout.columns()), pd.read_csv(tmp_path / "a.csv")
    shared = ["name", "shape", "kind", "x", "y", "angle", "scale", "mirror", "mass", "fixed"]
    pd.testing.assert_frame_equal(ours[shared], file[shared], check_dtype=False)


def test_an_answer_of_no_is_false():
    good, bad = (
        cairnpack.Layout("cube:1", [(0, 0, 0.5), (x, 0, z)]) for x, z in [(0, 1.5), (0.6, 1.5)]
    )
    assert cairnpack.stand(good) and not cairnpack.stand(bad) and not cairnpack.stand(good, bad)
    assert cairnpack.check(good) and not cairnpack.check(
        cairnpack.Layout("cube:1", [(0, 0, 0)] * 2)
    )
    assert not hasattr(cairnpack.stand(good, bad), "layout")


def test_an_empty_list_is_not_taken_for_the_dice():
    with pytest.raises(cairnpack.InputError, match="empty"):
        cairnpack.pour([], container="box:50x50x50")


def test_a_scene_may_be_text_or_a_dict():
    forest = cairnpack.scatter(region=(0, 0, 64, 64))
    for scene in cairnpack.FOREST, tomllib.loads(cairnpack.FOREST):
        assert cairnpack.scatter(scene, region=(0, 0, 64, 64)).layout == forest.layout


def test_a_layout_keeps_the_unit_of_its_masses():
    built = cairnpack.Layout("sphere:1", [(0, 0, 0)], masses=118, mass_units="g")
    poured = cairnpack.pour("sphere:1", container="box:3x3x3", count=1, runs=1, part_mass="118g")
    for layout in (built, poured.layout):
        assert (layout.masses[0], layout.mass_units) == (pytest.approx(118), "g")


def test_bodies_that_lie_apart_are_poured_as_the_user_says(root):
    file = root / "crates/cairnpack/tests/cli/solids/two-bodies.stl"
    job = {"container": "box:200x200x200mm", "count": 2, "runs": 1, "quiet": True}
    with pytest.raises(cairnpack.InputError, match="lie apart.*`bodies`"):
        cairnpack.pour(file, **job)
    assert len(cairnpack.pour(file, bodies="mixture", **job).parts) == 2
    assert len(cairnpack.pour(file, bodies="one", **job).parts) == 1
    assert len(cairnpack.Layout(file, [(0, 0, 0)]).shapes) == 1
