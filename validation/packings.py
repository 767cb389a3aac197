"""Poured, deposited and shaken piles beside published densities."""

from collections.abc import Iterator

from figures import Figure, near, pour, skimmed

# Baker & Kudrolli 2010, for plastic dice: loose and shaken. Each box is about eight bodies wide.
PLATONIC = {
    "tetrahedron": ("box:7x7x7", 0.51, 0.64),
    "cube": ("box:10x10x10", 0.54, 0.67),
    "octahedron": ("box:10x10x10", 0.52, 0.64),
    "dodecahedron": ("box:20x20x20", 0.51, 0.63),
    "icosahedron": ("box:13x13x13", 0.50, 0.59),
}
TAPS = 10


def bulk_density(arguments: str) -> float:
    return float(skimmed(arguments)["bulk_density"]["mean"])


def deposited() -> Iterator[Figure]:
    """Bulk density of deposited spheres, 10 runs, against Visscher & Bolsterli 1972"""
    for box in ("box:15x15x15", "box:30x30x60"):
        beds = pour(f"sphere:1 --container {box} --method deposit --runs 10")
        ours = beds["bulk_density"]["mean"]
        yield near(f"`{box}`", ours, 0.582, 0.01)


def spheres() -> Iterator[Figure]:
    """Bulk density of poured spheres in 15 x 15 x 15, 2 runs, against Agnolin & Roux 2007"""
    for friction, density, within in ((0, 0.64, 0.015), (0.3, 0.593, 0.02)):
        ours = bulk_density(f"sphere:1 --container box:15x15x15 --friction {friction} --runs 2")
        yield near(f"friction {friction}", ours, density, within)


def tubes() -> Iterator[Figure]:
    """Bed voidage of spheres at friction 0.1, 20 diameters high, 4 runs, against Dixon 1988"""
    for width, within in ((4, 0.05), (6, 0.03), (10, 0.03)):
        bed = skimmed(f"sphere:1 --container cylinder:{width}x20 --friction 0.1 --runs 4")
        dixon = 0.4 + 0.05 / width + 0.412 / width**2
        yield near(f"{width} diameters wide", 1 - bed["bed_density"]["mean"], dixon, within)


def platonic() -> Iterator[Figure]:
    """Bulk density of the Platonic solids, poured (6 runs) and after 10 taps (2 runs)"""
    for friction in (0.4, 0.5):
        for solid, (box, loose, shaken) in PLATONIC.items():
            job = f"{solid}:1 --container {box} --friction {friction}"
            poured = bulk_density(f"{job} --runs 6")
            between = f"{loose - 0.02:.2f} to {shaken:.2f}"
            yield Figure(f"{solid}, friction {friction}", poured, between, loose - 0.02, shaken)
            if friction == 0.5:
                halfway = (poured + shaken) / 2
                tapped = bulk_density(f"{job} --runs 2 --shake {TAPS}")
                yield Figure("the same, shaken", tapped, f"at least {halfway:.3f}", halfway, 1)
