"""The viewer in headless Chromium, with WebGL in software."""

import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
]


class Viewer:
    def __init__(self, page):
        self.page = page

    def wait(self):
        self.page.wait_for_selector("body[data-state=still]", timeout=120_000)

    def picture(self):
        self.wait()
        shot = self.page.screenshot(clip=self.page.locator("canvas").bounding_box())
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), dtype=int)

    def drag(self):
        self.page.mouse.move(150, 150)
        self.page.mouse.down()
        self.page.mouse.move(230, 170, steps=2)
        self.page.mouse.up()
        self.page.mouse.move(1, 1)

    def text(self, selector):
        return self.page.inner_text(selector)


def coloured(picture):
    """Where bodies are: the container, the ink and the background are all but grey."""
    return np.ptp(picture, axis=2) > 30


def change(one, other):
    return (np.abs(one - other).max(axis=2) > 20).mean()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def view(browser, cli, root, tmp_path):
    """Opens what a command writes. Afterwards there must have been no request and no error."""
    context = browser.new_context(viewport={"width": 632, "height": 400}, offline=True)
    page, path, faults = context.new_page(), tmp_path / "view.html", []
    page.on("request", lambda own: own.url == path.as_uri() or faults.append(own.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda own: is_fault(own) and faults.append(own.text))

    def run(*args, status=0, before=None):
        cli(*args, "-o", path, cwd=root, status=status)
        if before:
            page.add_init_script(before)
        page.goto(path.as_uri())
        return Viewer(page)

    yield run
    context.close()
    assert not faults


def is_fault(message):
    # WebGL reports its errors as warnings.
    return message.type == "error" or "INVALID" in message.text


@pytest.fixture
def view_layout(view, tmp_path):
    def run(shapes, placements):
        layout = {"format": "cairnpack-layout", "version": 1, "dimension": 3}
        path = tmp_path / "layout.json"
        path.write_text(json.dumps({**layout, "shapes": shapes, "placements": placements}))
        return view("export", path)

    return run


@pytest.mark.parametrize(
    "line",
    [
        "pour cube:1 sphere:1 capsule:0.6x1.2 --container cylinder:4x3 --runs 1",
        "pour square:1 disc:1 --container box:8x6 --runs 1",
        "nest examples/lid.svg:5 --sheet 130x110 --mirror --iterations 5",
        "scatter examples/forest.toml --region=0,0,64,64",
        "export examples/tower.json",
    ],
)
def test_it_draws_and_answers_to_mouse_keys_colour_and_section(view, line):
    viewer = view(*line.split())
    first = viewer.picture()
    assert coloured(first).mean() > 0.01
    viewer.drag()
    assert change(first, viewer.picture()) > 0.01
    viewer.page.keyboard.press("0")
    assert change(first, viewer.picture()) == 0
    viewer.page.select_option("#colour", "height")
    painted = viewer.picture()
    assert change(first, painted) > 0.003
    viewer.page.select_option("#axis", "0")
    assert change(painted, viewer.picture()) > 0.003


@pytest.mark.parametrize("method", ["dynamics", "deposit"])
def test_a_replay_fills_the_container_and_ends_in_the_pile(view, method):
    job = f"pour cube:1 --container box:3x3x3 --runs 1 --record --method {method}"
    viewer = view(*job.split())
    pile = viewer.picture()
    assert viewer.text("#clock") == viewer.text("#title")
    viewer.page.fill("#time", "0")
    assert coloured(viewer.picture()).sum() < coloured(pile).sum() / 2
    viewer.page.fill("#time", "0.3")
    assert change(pile, viewer.picture()) > 0.01
    viewer.page.select_option("#speed", "8")
    viewer.page.click("#play")
    assert change(pile, viewer.picture()) == 0
    assert viewer.text("#clock") == viewer.text("#title")


def test_a_recording_needs_a_viewer(cli, tmp_path):
    done = cli("pour", "--record", "-o", tmp_path / "pile.json", status=2)
    assert "-o FILE.html" in done.stderr
    assert not list(tmp_path.iterdir())


def test_stand_shows_its_verdict_and_its_forces(view):
    viewer = view("stand", "examples/towers/counterweight_holds.json")
    marked = viewer.picture()
    assert viewer.text("#caption").startswith("stable")
    assert "force" in viewer.text("#legend")
    viewer.page.uncheck("#arrows")
    blue = [(own[..., 2] - own[..., 0] > 50).sum() for own in (marked, viewer.picture())]
    assert blue[0] > blue[1] + 50


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize(
    ("shape", "filled"),
    [
        ({"type": "ball", "radius": 1}, np.pi / 4),
        ({"type": "cylinder", "radius": 1, "height": 1, "bore_radius": 0.5}, 0.75 * np.pi / 4),
    ],
)
def test_a_cut_body_is_solid_even_far_from_the_origin(view_layout, shape, filled, mirror):
    viewer = view_layout([shape], [{"shape": 0, "position": [1e9, -1e9, 0], "mirror": mirror}])
    viewer.page.click("#top")
    viewer.page.select_option("#axis", "2")
    picture = viewer.picture()
    body = coloured(picture)
    assert body.sum() / body.any(axis=0).sum() ** 2 == pytest.approx(filled, rel=0.03)
    # The cut face has one colour, which the inside of a hollow shell would not.
    assert (picture[body] == np.median(picture[body], axis=0)).all(axis=1).mean() > 0.95


def test_names_stay_text(view_layout):
    name = "</script><!--<img src=x onerror=alert(1)> &amp; \u2028é"
    shapes = [{"name": name, "type": "box", "size": [1, 1, 1]}]
    viewer = view_layout(shapes, [{"shape": 0, "position": [5, 6, 7], "name": "<b>one</b>"}])
    viewer.page.select_option("#colour", "kind")
    viewer.wait()
    assert viewer.page.text_content("#legend .name") == name
    viewer.page.mouse.move(200, 200)
    viewer.page.wait_for_selector("#tip")
    expected = f"<b>one</b>, {name}\nplacement 0\ncentre at 5, 6, 7"
    assert viewer.page.text_content("#tip") == expected
    assert viewer.page.locator("img, b").count() == 0


def test_100_000_bodies_take_a_few_calls_and_a_small_file(view_layout, tmp_path):
    cells = np.indices((50, 50, 40)).reshape(3, -1).T.tolist()
    viewer = view_layout(
        [{"type": "ball", "radius": 0.5}], [{"shape": 0, "position": cell} for cell in cells]
    )
    assert coloured(viewer.picture()).mean() > 0.2
    assert viewer.text("#title") == "100,000 bodies"
    assert int(viewer.page.get_attribute("canvas", "data-draws")) <= 3
    assert (tmp_path / "view.html").stat().st_size < 5e6


def test_without_webgl_it_says_so(view):
    no_webgl = "HTMLCanvasElement.prototype.getContext = () => null"
    viewer = view("export", "examples/tower.json", before=no_webgl)
    assert "needs WebGL 2" in viewer.text("#message")
