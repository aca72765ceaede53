// The way that a body has come, with a tick for each frame and a gap wherever it jumped.

const TRAIL_SECONDS = 2;
const [FEWEST_TICKS, MOST_TICKS] = [30, 1000];

/** Stretches of points, one for each frame, as they lie in the frame shown. */
export function trailOf(replay, body, shown) {
  const last = Math.min(shown, body.nearestPresence(shown));
  const count = Math.min(MOST_TICKS, Math.max(FEWEST_TICKS, Math.round(TRAIL_SECONDS * replay.fps)));
  const stretches = [];
  for (let frame = Math.max(0, last - count); frame <= last; frame++) {
    if (!body.isPresent(frame)) continue;
    if (stretches.length === 0 || !replay.hasTravelled(body, frame)) stretches.push([]);
    stretches.at(-1).push(replay.carry(body.positionAt(frame), frame, shown));
  }
  return stretches;
}

export function drawTrail(pen, stretches, color) {
  stretches.forEach((points, stretch) => {
    pen.use(color, 0.7);
    for (let i = 1; i < points.length; i++) pen.line(points[i - 1], points[i]);
    pen.use(color.map((part) => (part + 1) / 2));
    for (const point of points) pen.circle(point, 2, "fill");
    if (stretch > 0) pen.circle(points[0], 6, "stroke");
    if (stretch < stretches.length - 1) pen.circle(points.at(-1), 6, "stroke");
  });
}
