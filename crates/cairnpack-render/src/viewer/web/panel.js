// The controls, the legend and the note on a body. Users' names only ever become text nodes.

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];
// A replay starts at the least speed from 1 up that ends it within so many seconds.
const LONGEST_REPLAY = 30;

const counted = (count) => `${count.toLocaleString("en")} ${count === 1 ? "body" : "bodies"}`;
const css = (colour) => `rgb(${colour})`;

function node(tag, className, contents = [], background = "") {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...contents);
  made.style.background = background;
  return made;
}

function showLegend({ keys, ramp, title, ends }) {
  const rows = keys?.map(([colour, name, count]) => node("li", "", [
    node("span", "swatch", [], colour ? css(colour) : ""),
    node("span", "name", [name]),
    count?.toLocaleString("en") ?? "",
  ])) ?? [
    node("li", "", [title]),
    node("li", "ramp", [], `linear-gradient(to right, ${ramp.map(css)})`),
    node("li", "", ends.map((end) => node("span", "", [end]))),
  ];
  element("legend").replaceChildren(...rows);
}

function showTip(stage, body, pixel) {
  const tip = element("tip");
  tip.hidden = body < 0;
  if (tip.hidden) return;
  const sheet = stage.sheets && stage.read(Uint32Array, stage.sheets.ofBodies)[body];
  const centre = (stage.isFlat ? [0, 1] : [0, 1, 2])
    .map((axis) => stage.written(stage.table[body * FLOATS + axis], axis, stage.sheets?.offsets[sheet][axis]));
  const lines = [
    [...new Set([stage.labels?.[body], stage.kindOf(body).name])].filter(Boolean).join(", "),
    stage.wasRemoved(body) ? "taken out later" : `placement ${body}${stage.sheets ? `, sheet ${sheet + 1}` : ""}`,
    stage.withUnits(`${stage.view === "landscape" ? "foot" : "centre"} at ${centre.join(", ")}`),
  ];
  tip.textContent = lines.filter(Boolean).join("\n");
  tip.style.left = `${Math.max(0, Math.min(pixel[0] + 14, element("canvas").clientWidth - 260))}px`;
  tip.style.top = `${pixel[1] > 90 ? pixel[1] - tip.offsetHeight - 10 : pixel[1] + 20}px`;
}

// Returns the settings, which it keeps up to date. `changed` is told whether more will follow.
function setUpPanel(stage, camera, changed) {
  const settings = { chosen: -1 };
  const watch = (ids, read) => {
    read();
    ids.forEach((id) => element(id).addEventListener("input", () => {
      read();
      changed(element(id).type === "range");
    }));
  };
  element("title").textContent = counted(stage.total);
  element("caption").textContent = stage.overlay?.caption ?? "";
  document.title = `${counted(stage.total)} - cairnpack`;

  const choices = colourings(stage);
  element("colour").append(...Object.keys(choices).map((name) => new Option(name)));
  watch(["colour"], () => {
    settings.colouring = choices[element("colour").value];
    stage.paint(settings.colouring.byKind);
    showLegend(settings.colouring);
  });

  element("axis").append(...[..."xyz"].slice(0, stage.up + 1).map((name, axis) => new Option(name, axis)));
  watch(["axis", "cut", "flip"], () => {
    const axis = Number(element("axis").value);
    element("cutting").hidden = axis < 0;
    settings.plane = null;
    if (axis < 0) return;
    const place = stage.half[axis] * (2 * element("cut").value - 1);
    // At first, the side that faces the eye is cut away.
    const side = (axis === 1 && !stage.isFlat) === element("flip").checked ? 1 : -1;
    // By a hair more, since faces often lie exactly in the plane.
    settings.plane = [...[0, 1, 2].map((own) => (own === axis ? side : 0)), 2e-4 - side * place];
    element("place").textContent = stage.withUnits(`${"xyz"[axis]} = ${stage.written(place, axis)}`);
  });

  const hasScenery = stage.kinds.some((kind) => kind.role !== "body");
  for (const [id, exists] of Object.entries({ bodies: stage.overlay, scenery: hasScenery, patches: stage.overlay, arrows: stage.overlay })) {
    element(id).parentNode.hidden = !exists;
    watch([id], () => (settings[id] = element(id).checked));
  }
  element("scenery").closest("section").hidden = !hasScenery && !stage.overlay;

  for (const view in VIEWS) {
    element(view).hidden = stage.isFlat && view !== "home";
    element(view).addEventListener("click", () => {
      camera.look(view);
      changed(false);
    });
  }
  const dragging = stage.isFlat ? "Drag or arrows: pan" : "Drag or arrows: orbit\nWith shift, or two fingers: pan";
  element("help").textContent = `${dragging}\nWheel, pinch, + and −: zoom\nPoint at a body to name it`;
  element("panel").hidden = false;
  return settings;
}

// Returns the function that lets seconds pass, and says whether the replay moved.
function setUpPlayer(replay, changed) {
  const duration = replay.end - replay.start;
  let isPlaying = false;
  const show = (time, plays) => {
    replay.seek(Math.min(time, replay.end));
    isPlaying = plays && time < replay.end;
    element("play").textContent = isPlaying ? "Pause" : "Play";
    element("time").value = duration > 0 ? (replay.time - replay.start) / duration : 1;
    element("clock").textContent = counted(replay.present);
  };
  const speed = SPEEDS.find((own) => own >= 1 && duration / own <= LONGEST_REPLAY) ?? SPEEDS.at(-1);
  element("speed").append(...SPEEDS.map((own) => new Option(`${own}×`, own, false, own === speed)));
  element("play").addEventListener("click", () => {
    show(replay.time < replay.end ? replay.time : replay.start, !isPlaying);
    changed(true);
  });
  element("time").addEventListener("input", () => {
    show(replay.end - (1 - element("time").value) * duration, false);
    changed(true);
  });
  element("player").hidden = false;
  show(replay.end, false);
  return (seconds) => {
    if (!isPlaying) return false;
    show(replay.time + seconds * element("speed").value, true);
    return true;
  };
}
