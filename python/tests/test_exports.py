"""Other people's programs open the exports, and find the right counts and volumes."""

import json
from math import pi

import ase.io
import numpy as np
import ovito.io
import pandas as pd
import pytest
import pyvista
import trimesh
from numpy.testing import assert_allclose
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

SOLIDS = [
    ({"name": "brick", "type": "box", "size": [1, 2, 3]}, 6),
    ({"name": 'bille "é" <1>', "type": "ball", "radius": 1.5}, 4.5 * pi),
    ({"name": "ring", "type": "cylinder", "radius": 2, "height": 1, "bore_radius": 1}, 3 * pi),
    ({"name": "pill", "type": "capsule", "radius": 1, "length": 2}, 10 / 3 * pi),
    ({"name": "ell", "type": "polycube", "cells": [[0, 0, 0], [1, 0, 0], [0, 1, 0]]}, 3),
]
KINDS = np.arange(10) % 5
SCALES = np.repeat([1, 1.5], 5)
VOLUMES = np.array([SOLIDS[kind][1] for kind in KINDS]) * SCALES**3
POSITIONS = np.array([[5 + 10 * i, 6, 7] for i in range(10)], float)
TURNS = Rotation.random(10, rng=1)
# The second five are mirror images.
ELL = np.array([[1, 1, 1], [-1, 1, 1]]).repeat(5, axis=0) * [5 / 6, 5 / 6, 1 / 2]
CENTRES = POSITIONS + TURNS.apply(ELL) * (SCALES * (KINDS == 4))[:, None]


@pytest.fixture
def export(cli, tmp_path):
    def run(layout, name, *flags):
        done = cli("export", layout, "-o", tmp_path / name, "--json", *flags)
        return tmp_path / name, json.loads(done.stdout).get("mesh")

    return run


@pytest.fixture
def mixture(tmp_path):
    placements = [
        {
            "shape": int(KINDS[i]),
            "position": POSITIONS[i].tolist(),
            "rotation": TURNS[i].as_quat().tolist(),
            "scale": SCALES[i],
            "mirror": i >= 5,
        }
        for i in range(10)
    ]
    layout = {
        "format": "cairnpack-layout",
        "version": 1,
        "dimension": 3,
        "units": "mm",
        "container": {"type": "box", "size": [100, 12, 14]},
        "shapes": [shape for shape, _ in SOLIDS],
        "placements": placements,
    }
    (tmp_path / "mixture.json").write_text(json.dumps(layout))
    return tmp_path / "mixture.json"


@pytest.fixture(scope="module")
def bed(cli, tmp_path_factory):
    """Spheres of radius 2 mm in a tube, and their centres."""
    path = tmp_path_factory.mktemp("bed") / "bed.json"
    tube = ["--container", "cylinder:16x20mm"]
    cli("pour", "sphere:4mm", *tube, "--method", "deposit", "--runs", 1, "-o", path)
    return path, np.array([body["position"] for body in json.loads(path.read_text())["placements"]])


@pytest.mark.parametrize("name", ["a.stl", "a.obj", "a.glb"])
def test_trimesh_finds_each_body_closed_and_in_its_place(export, mixture, name):
    mesh = trimesh.load_mesh(export(mixture, name)[0])
    if name == "a.glb":
        mesh.vertices = mesh.vertices[:, [0, 2, 1]] * [1000, -1000, 1000]
    bodies = sorted(mesh.split(repair=False), key=lambda body: body.center_mass[0])
    assert all(body.is_volume for body in bodies)
    assert_allclose([body.volume for body in bodies], VOLUMES, rtol=1e-5)
    assert_allclose([body.center_mass for body in bodies], CENTRES, atol=1e-4)


def test_a_glb_holds_each_shape_once(export, mixture):
    scene = trimesh.load(export(mixture, "a.glb")[0])
    assert (len(scene.geometry), len(scene.graph.nodes_geometry)) == (5, 10)


def test_pyvista_tells_the_bodies_apart(export, mixture):
    path, report = export(mixture, "a.vtp")
    mesh = pyvista.read(path)
    assert mesh.n_cells == report["triangles"]
    assert list(mesh.field_data["kind_names"]) == [shape["name"] for shape, _ in SOLIDS]
    tilts = np.degrees(np.arccos(TURNS.apply([0, 0, 1])[:, 2]))
    for i in range(10):
        body = mesh.remove_cells(mesh["body"] != i)
        assert body.n_open_edges == 0
        assert body.volume == pytest.approx(VOLUMES[i], rel=1e-9)
        wanted = {"kind": KINDS[i], "volume": VOLUMES[i], "height": CENTRES[i, 2], "tilt": tilts[i]}
        for key, value in wanted.items():
            assert_allclose(body[key], value, rtol=1e-6)


def test_ovito_and_ase_read_sizes_and_orientations(export, mixture):
    path, _ = export(mixture, "a.xyz")
    data, atoms = ovito.io.import_file(path).compute(), ase.io.read(path)
    particles = data.particles
    assert particles.count == len(atoms) == 10
    assert_allclose(data.cell[:, :3], np.diag([100, 12, 14]))
    assert atoms.get_volume() == pytest.approx(100 * 12 * 14)
    assert list(particles["Particle Type"]) == list(KINDS + 1)
    assert_allclose(particles["Orientation"], TURNS.as_quat(), atol=1e-6)
    assert_allclose(particles["Aspherical Shape"][[0, 2, 3]], [[0.5, 1, 1.5], [2, 2, 1], [1, 1, 2]])
    for positions, radii in [
        (particles.positions, particles["Radius"]),
        (atoms.positions, atoms.arrays["radius"]),
    ]:
        assert_allclose(positions[KINDS < 4], POSITIONS[KINDS < 4])
        assert_allclose(4 / 3 * pi * np.asarray(radii) ** 3, VOLUMES, rtol=1e-6)


def test_ovito_reads_lammps_data_in_metres(export, bed):
    layout, centres = bed
    data = ovito.io.import_file(export(layout, "a.lmp")[0]).compute()
    assert_allclose(data.particles.positions, centres / 1000, atol=1e-12)
    assert_allclose(data.particles["Radius"], 0.002, rtol=1e-6)
    assert_allclose(data.cell[...], np.c_[np.diag([0.016, 0.016, 0.02]), [-0.008, -0.008, 0]])


def test_pandas_reads_a_row_for_each_body(export, mixture):
    table = pd.read_csv(export(mixture, "a.csv")[0])
    assert list(table.kind) == [SOLIDS[kind][0]["name"] for kind in KINDS]
    assert_allclose(table.volume, VOLUMES)
    assert_allclose(table[["centre_x", "centre_y", "centre_z"]], CENTRES)


def test_named_surfaces_enclose_the_fluid(export, bed):
    layout, centres = bed
    flags = ["--shrink", 0.02, "--inlet", "1cm", "--outlet", 30, "--facet-size", 0.6]
    path, report = export(layout, "a.stl", *flags)
    solids = trimesh.load(path).geometry
    assert list(solids) == ["bodies", "wall", "inlet", "outlet"]
    duct = trimesh.util.concatenate([solids[name] for name in ["wall", "inlet", "outlet"]])
    duct.merge_vertices(merge_norm=True)
    assert duct.is_volume
    assert duct.volume == pytest.approx(pi * 64 * 60, rel=1e-6)
    assert_allclose(solids["inlet"].vertices[:, 2], -10)
    assert_allclose(solids["outlet"].vertices[:, 2], 50)
    volume = len(centres) * 4 / 3 * pi * 1.96**3
    assert [solids["bodies"].volume, report["solid_volume"]] == pytest.approx([volume] * 2)
    assert report["touching"] == 0

    mesh = pyvista.read(export(layout, "a.vtp", *flags)[0])
    inlet = list(mesh.field_data["surface_names"]).index("inlet")
    assert mesh.remove_cells(mesh["surface"] != inlet).area == pytest.approx(pi * 64)
    text = export(layout, "a.obj", *flags)[0].read_text()
    assert [line[2:] for line in text.splitlines() if line.startswith("g ")] == list(solids)


def test_a_bridge_stands_on_every_contact(export, bed):
    layout, centres = bed
    pairs = KDTree(centres).query_pairs(4.04, output_type="ndarray")
    reach = np.hypot(*centres[:, :2].T)
    outer = centres[reach > 5.96]
    outer[:, :2] *= 8 / reach[reach > 5.96, None]
    contacts = np.r_[centres[pairs].mean(axis=1), outer]
    path, report = export(layout, "a.stl", "--bridge", 0.2)
    bridges = trimesh.load(path).geometry["bridges"].split(repair=False)
    assert len(bridges) == report["bridges"] == len(contacts) > len(centres)
    assert all(bridge.is_volume for bridge in bridges)
    assert KDTree([bridge.center_mass for bridge in bridges]).query(contacts)[0].max() < 0.05


def test_a_drawing_is_extruded_along_its_true_curves(cli, export, tmp_path):
    circles = "".join(
        f'<circle cx="15" cy="15" r="{r}" fill="none" stroke="red"/>' for r in (10, 4)
    )
    page = 'xmlns="http://www.w3.org/2000/svg" width="30mm" height="30mm" viewBox="0 0 30 30"'
    (tmp_path / "washer.svg").write_text(f"<svg {page}>{circles}</svg>")
    job = ["--copies", 2, "--strip", "25mm", "--iterations", 1, "-o", "job.json"]
    cli("nest", "washer.svg", *job, cwd=tmp_path)
    mesh = trimesh.load_mesh(export(tmp_path / "job.json", "a.stl", "--thickness", 3)[0])
    assert mesh.is_volume
    assert mesh.volume == pytest.approx(2 * 3 * 84 * pi, rel=1.4e-4)
    flat = pyvista.read(export(tmp_path / "job.json", "a.vtp")[0])
    assert flat.area == pytest.approx(2 * 84 * pi, rel=1.4e-4)


def test_a_3mf_of_trimesh_is_poured_at_its_true_size(cli, tmp_path):
    scene = trimesh.Scene()
    turn = trimesh.transformations.rotation_matrix(pi / 2, [0, 0, 1], [5, 0, 0])
    scene.add_geometry(trimesh.creation.box([10, 20, 30]), transform=turn)
    scene.export(tmp_path / "brick.3mf")
    job = ["--container", "box:8x8x8cm", "--count", 1, "--runs", 1, "-o", "pile.json"]
    cli("pour", "brick.3mf", *job, cwd=tmp_path)
    [shape] = json.loads((tmp_path / "pile.json").read_text())["shapes"]
    read = trimesh.Trimesh(shape["vertices"], shape["triangles"])
    assert_allclose(read.bounds, scene.bounds / 10, atol=1e-9)
