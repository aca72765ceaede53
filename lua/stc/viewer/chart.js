// The timeline's chart: enters as bars above its middle, exits below, and notes as dots along its top.
import { beginPainting } from "./canvas.js";

const BAR_WIDTH = 3;

export function drawEventChart(canvas, events, frameCount) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const context = canvas.getContext("2d");
  beginPainting(context, width, height);
  const barCount = Math.max(1, Math.floor(width / BAR_WIDTH));
  const bars = { enter: new Uint32Array(barCount), exit: new Uint32Array(barCount), note: new Uint32Array(barCount) };
  let tallest = 1;
  for (const { frame, kind } of events) {
    const bar = Math.round((frame / Math.max(1, frameCount - 1)) * (barCount - 1));
    if (bars[kind]) tallest = Math.max(tallest, ++bars[kind][bar]);
  }
  for (const [kind, counts] of Object.entries(bars)) {
    context.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${kind}`);
    counts.forEach((count, bar) => {
      const size = kind === "note" ? Math.sign(count) * 3 : Math.sqrt(count / tallest) * (height / 2 - 6);
      const top = { enter: height / 2 - 1 - size, exit: height / 2 + 1, note: 1 }[kind];
      context.fillRect(bar * BAR_WIDTH, top, BAR_WIDTH - 1, size);
    });
  }
}
