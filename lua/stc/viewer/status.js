// The figures and the state of the buttons round the 3D view.
import { byId } from "./dom.js";
import { gridCell } from "./ground.js";
import { itemsAt } from "./maths.js";
import { isQuery } from "./queries.js";
import { counted } from "./words.js";

export function showTitle(replay) {
  document.title = replay.title;
  byId("title").textContent = replay.title;
  byId("summary").textContent = [
    counted(replay.frameCount, "frame", "frames") + (replay.firstFrame > 1 ? " (the latest)" : ""),
    `${replay.fps} a second`,
  ].join(" · ");
  byId("scrubber").max = Math.max(0, replay.frameCount - 1);
}

function censusOf({ replay, world, frame, camera, hasGrid }) {
  const queries = itemsAt(replay.queries, frame);
  const lost = [replay.events, replay.queries].map((rows) => itemsAt(rows, frame).at(-1));
  return [
    counted(world.bodies.length, "body", "bodies"),
    counted(world.stays.length, "touching pair", "touching pairs"),
    queries.length > 0 && counted(queries.filter(isQuery).length, "query", "queries"),
    ...lost.map((row) => row?.kind === "more" && row.text),
    hasGrid && `grid ${Number(gridCell(camera).toPrecision(1))}`,
  ];
}

export function showStatus(view) {
  const { replay, frame } = view;
  const number = replay.numberOf(frame);
  byId("frame").textContent = replay.frameCount ? `${number} / ${replay.numberOf(view.lastFrame)}` : "no frames";
  byId("time").textContent = `${((number - 1) / replay.fps).toFixed(2)} s`;
  byId("speed").textContent = `${view.speed}×`;
  byId("census").textContent = censusOf(view).filter(Boolean).join(" · ");
  byId("scrubber").value = frame;
  byId("play").setAttribute("aria-label", view.isPlaying ? "Pause" : "Play");
  const settings = { follow: view.isFollowing, xray: view.isXray, grid: view.hasGrid, rays: view.hasQueries };
  for (const [id, isOn] of Object.entries(settings)) byId(id).setAttribute("aria-pressed", isOn);
}
