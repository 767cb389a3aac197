"""A program against the Python package of 0.1. It writes to the working directory."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cairnpack

STORED = Path(__file__).parent

corners = [(0, 0, 0), (20, 0, 0), (0, 20, 0), (0, 0, 20)]
tooth = cairnpack.Mesh(corners, [(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)], units="mm")
pile = cairnpack.pour(
    "cube:16mm", tooth, container="box:60x60x50mm", mix=[3, 1], runs=3, seed=5, friction=0.4
)
assert pile.safe_count <= pile.count.mean == pile["count"]["mean"] and pile.overlap_met
assert pile.layout.positions.shape == (pile.runs[0].count, 3) and pile.layout.units == "mm"
assert pile.layout.rotations.shape[1] == 4 and pile.layout.transforms.shape[1:] == (4, 4)
assert {"kind", "x", "qw", "scale"} <= set(pile.layout.columns())
assert pickle.loads(pickle.dumps(pile)).to_dict() == pile.to_dict()
assert cairnpack.check(pile, tolerance=0.005) and cairnpack.measure(pile).contacts_per_body > 1
assert cairnpack.export(pile, "pile.stl", shrink=0.01).files == ["pile.stl"]
pile.layout.save("pile.json")
assert cairnpack.Layout.read("pile.json") == cairnpack.Layout.from_dict(pile.layout.to_dict())

wedge = cairnpack.Polygon([(0, 0), (40, 0), (0, 25)], name="wedge", units="mm")
cut = cairnpack.nest(
    cairnpack.Part(wedge, 4, [0, 180]), sheet=(200, 100), spacing="1mm", iterations=20
)
assert (cut.placed, cut.unplaced, cut.sheets, cut.part_area) == (4, 0, 1, 2000)

field = cairnpack.scatter(STORED / "scene/scene.toml", region=(-32, 0, 32, 64))
assert field["count"] == len(field.layout) == len(set(field.layout.ids))
assert cairnpack.scatter(cairnpack.FOREST, seed=3).clusters > 0

pair = cairnpack.Layout("cube:1", [(0, 0, 0.5), (0.6, 0, 1.5)], names=["low", "high"])
verdict = cairnpack.stand(pair, friction=0.5)
assert not verdict and (verdict.verdict, verdict.falling) == ("unstable", ["high"])

study = {"shape": "disc:2", "container": "box:6x6", "vary": {"friction": [0.2, 0.6]}}
with ThreadPoolExecutor(2) as executor:
    swept = cairnpack.sweep(study, "out", runs=2, executor=executor)
assert (swept.total, swept.computed, swept.reused, swept.failed) == (4, 4, 0, 0)
assert [row.friction for row in swept.summary] == [0.2, 0.6] and len(swept.runs) == 4

try:
    cairnpack.check("missing.json")
except cairnpack.InputError as error:
    assert error.file == "missing.json" and error.cause and error.remedy
else:
    raise AssertionError("a missing file was read")
