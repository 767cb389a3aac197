"""What the viewer costs at 100,000 bodies, in headless Chromium with WebGL in software.

Usage: viewer.py CAIRNPACK. It needs chromium on PATH and Python's playwright. Times are the
processor time of the page's script, so they leave out the drawing itself.
"""

import itertools
import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
]
# Every frame ends in a fence.
LOG_FRAMES = """
const fence = WebGL2RenderingContext.prototype.fenceSync;
window.drawn = [];
WebGL2RenderingContext.prototype.fenceSync = function (...given) {
  drawn.push({ ...this.canvas.dataset });
  return fence.apply(this, given);
};"""
# Presses an arrow key until so many more frames are drawn.
ORBIT = """async (frames) => {
  for (const end = drawn.length + frames; drawn.length < end; ) {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
  return drawn.at(-1);
}"""
FRAMES = 10
SHAPES: list[dict[str, object]] = [
    {"type": "ball", "radius": 0.5},
    {"type": "box", "size": [0.6, 0.6, 0.6]},
]


def lattice(shape: dict[str, object]) -> str:
    draw, placements = random.Random(1), []
    for cell in itertools.product(range(50), range(50), range(40)):
        turn = [draw.gauss(0, 1) for _ in range(4)]
        rotation = [part / sum(own**2 for own in turn) ** 0.5 for part in turn]
        placements.append({"shape": 0, "position": cell, "rotation": rotation})
    layout = {"format": "cairnpack-layout", "version": 1, "dimension": 3}
    return json.dumps({**layout, "shapes": [shape], "placements": placements})


def measure(browser: Browser, path: Path) -> None:
    page = browser.new_page(viewport={"width": 1032, "height": 600})
    page.add_init_script(LOG_FRAMES)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def milliseconds() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * float(next(m["value"] for m in metrics if m["name"] == "ScriptDuration"))

    page.goto(path.as_uri())
    page.wait_for_selector("body[data-state=still]", timeout=600_000)
    print(f"  load: {milliseconds():.0f} ms; still: {page.evaluate('drawn.at(-1)')}", flush=True)
    page.evaluate(ORBIT, 3)
    before, moving = milliseconds(), page.evaluate(ORBIT, FRAMES)
    print(f"  orbit: {(milliseconds() - before) / FRAMES:.1f} ms a frame; {moving}", flush=True)
    page.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        layout, page = Path(folder, "layout.json"), Path(folder, "view.html")
        for shape in SHAPES:
            layout.write_text(lattice(shape))
            subprocess.run([sys.argv[1], "export", layout, "-o", page], check=True)
            print(f"{shape['type']}: {page.stat().st_size / 1e6:.1f} MB", flush=True)
            measure(browser, page)


if __name__ == "__main__":
    main()
