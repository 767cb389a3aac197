// Moves the bodies to where they were at some time of a pour.

const KEY_WORDS = 6;
// The seconds in which a body that was taken out shrinks away.
const VANISHING = 0.3;

class Replay {
  constructor(stage) {
    Object.assign(this, stage.replay, { stage });
    this.floats = stage.read(Float32Array, this.keys);
    this.shorts = stage.read(Int16Array, this.keys);
    const [ends, removals] = [Uint32Array, Float32Array].map((Type) => stage.read(Type, this.tracks));
    this.count = ends.length / 2;
    // For each body: its first key, when it is removed, and between which times it changes.
    this.first = new Uint32Array(this.count + 1);
    [this.removed, this.from, this.until] = [0, 1, 2].map(() => new Float64Array(this.count));
    this.end = 0;
    let top = 0;
    for (let body = 0; body < this.count; body++) {
      this.first[body + 1] = ends[2 * body];
      const removed = (this.removed[body] = removals[2 * body + 1]);
      this.from[body] = this.timeOf(this.first[body]) - this.fall;
      const last = this.timeOf(ends[2 * body] - 1);
      this.until[body] = removed < Infinity ? Math.max(last, removed + VANISHING) : last;
      this.end = Math.max(this.end, this.until[body]);
      top = Math.max(top, this.floats[(ends[2 * body] - 1) * KEY_WORDS + stage.up] + stage.reach[body]);
    }
    // How far the heap stands above the finished pile.
    this.headroom = Math.max(0, top - stage.half[stage.up]) + this.drop;
    this.start = -this.fall;
    this.time = -Infinity;
    this.seek(this.end);
  }

  timeOf(key) {
    return this.floats[key * KEY_WORDS + 3];
  }

  seek(time) {
    const { changed, reach } = this.stage;
    const [early, late] = [Math.min(time, this.time), Math.max(time, this.time)];
    this.time = time;
    this.present = 0;
    for (let body = 0; body < this.count; body++) {
      if (this.from[body] <= late && this.until[body] >= early) {
        this.place(body, time);
        changed[0] = Math.min(changed[0], body);
        changed[1] = Math.max(changed[1], body);
      }
      if (reach[body] > 0) this.present++;
    }
  }

  place(body, time) {
    const { floats, shorts, stage } = this;
    const left = clamp((this.removed[body] + VANISHING - time) / VANISHING, 0, 1);
    stage.resize(body, time < this.from[body] ? 0 : left);

    // The first key that is not before the time, or else the last.
    let next = this.first[body];
    for (let last = this.first[body + 1] - 1; next < last; ) {
      const middle = (next + last) >>> 1;
      if (this.timeOf(middle) < time) next = middle + 1;
      else last = middle;
    }
    const previous = Math.max(next - 1, this.first[body]);
    const arrival = this.timeOf(next);
    const departure = Math.max(this.timeOf(previous), arrival - this.frame);
    const share = arrival > departure ? clamp((time - departure) / (arrival - departure), 0, 1) : 1;

    const a = previous * KEY_WORDS, b = next * KEY_WORDS, to = body * FLOATS;
    let agreement = 0;
    for (let i = 8; i < 12; i++) agreement += shorts[2 * a + i] * shorts[2 * b + i];
    // Of the two quaternions of a rotation, the nearer is taken. The shader normalises.
    const rest = agreement < 0 ? share - 1 : 1 - share;
    for (let i = 0; i < 3; i++) stage.table[to + i] = floats[a + i] * (1 - share) + floats[b + i] * share;
    for (let i = 8; i < 12; i++) stage.table[to + i - 4] = shorts[2 * a + i] * rest + shorts[2 * b + i] * share;
    if (this.fall > 0) {
      const fallen = clamp((time - this.from[body]) / this.fall, 0, 1);
      stage.table[to + stage.up] += this.drop * (1 - fallen * fallen);
    }
  }
}
