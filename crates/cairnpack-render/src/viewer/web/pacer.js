// When to draw, and how finely. Nothing is drawn unless something changed. While things move,
// frames get as rough as it takes to keep up; once they stop, a fine one follows.

const STILL = { triangles: 12e6, resolution: 1, probes: 8, isSmooth: true, allowsDots: false };
const MOVING = [
  { ...STILL, triangles: 4e6 },
  { triangles: 2e6, resolution: 1, probes: 12, isSmooth: false, allowsDots: false },
  { triangles: 4e5, resolution: 1, probes: 6, isSmooth: false, allowsDots: true },
  { triangles: 1e5, resolution: 0.7, probes: 0, isSmooth: false, allowsDots: true },
  { triangles: 3e4, resolution: 0.5, probes: 0, isSmooth: false, allowsDots: true },
];
// In milliseconds: a frame that is too slow, and how long things must rest to count as still.
const SLOW = 45;
const REST = 160;
// After a still frame that took this long, a drag starts rough, or its first frame would hang.
const CRAWLING = 1500;
// After so many quick frames in a row, finer ones are tried again.
const PATIENCE = 120;

class Pacer {
  // `draw` takes a quality. `advance` takes seconds, and says whether something is playing.
  // `rested` is called when the picture is still.
  constructor(gl, draw, advance, rested) {
    Object.assign(this, { gl, draw, advance, rested, rest: REST, roughness: 0, quick: 0, movedAt: -Infinity, now: 0 });
  }

  // The page's state is "still" once the fine frame is on the screen.
  request(isMoving = false) {
    this.isStale = true;
    if (isMoving) this.movedAt = performance.now();
    if (document.body.dataset.state === "drawing") return;
    document.body.dataset.state = "drawing";
    this.now = performance.now();
    requestAnimationFrame(() => this.step());
  }

  step() {
    const { gl } = this;
    if (gl.isContextLost()) return Object.assign(document.body.dataset, { state: "lost" });
    const now = performance.now();
    // A slow card is never given a second frame to queue.
    const isBusy = this.fence && gl.getSyncParameter(this.fence, gl.SYNC_STATUS) !== gl.SIGNALED;
    if (!isBusy) {
      if (this.fence) this.learn(now - this.now);
      if (this.advance(Math.min(now - this.now, 500) / 1000)) this.request(true);
      this.now = now;
      const isMoving = now - this.movedAt < this.rest;
      if (this.isStale || (!isMoving && this.quality !== STILL)) {
        [this.isStale, this.quality] = [false, isMoving ? MOVING[this.roughness] : STILL];
        this.draw(this.quality);
        this.fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
        gl.flush();
      } else if (this.quality === STILL) {
        document.body.dataset.state = "still";
        return this.rested();
      }
    }
    requestAnimationFrame(() => this.step());
  }

  learn(milliseconds) {
    this.gl.deleteSync(this.fence);
    this.fence = null;
    if (this.quality === STILL) {
      // The longer a still frame holds everything up, the surer it must be that a drag is over.
      this.rest = clamp(milliseconds / 2, REST, CRAWLING);
      if (milliseconds > CRAWLING) this.roughness = Math.max(this.roughness, MOVING.length - 2);
      return;
    }
    this.quick = milliseconds < SLOW / 2 ? this.quick + 1 : 0;
    const steps = milliseconds > SLOW ? Math.ceil(Math.log(milliseconds / SLOW) / Math.log(3)) : 0;
    this.roughness = clamp(this.roughness + steps - (this.quick === PATIENCE), 0, MOVING.length - 1);
    this.quick %= PATIENCE;
  }
}
