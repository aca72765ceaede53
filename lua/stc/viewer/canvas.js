// What all drawing on a 2D canvas shares.

export const cssColor = (color, alpha = 1) => `rgb(${color.map((c) => Math.round(c * 255)).join(" ")} / ${alpha})`;

/** Clears a 2D canvas, and lets it be drawn on in CSS pixels. */
export function beginPainting(context, width, height) {
  context.setTransform(context.canvas.width / width, 0, 0, context.canvas.height / height, 0, 0);
  context.clearRect(0, 0, width, height);
}

export function tracePath(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

/** Draws lines and marks at places in the world. */
export class Pen {
  constructor(context, camera) {
    Object.assign(this, { context, camera });
  }

  use(color, alpha = 1, width = 1.5) {
    const style = cssColor(color, alpha);
    Object.assign(this.context, { strokeStyle: style, fillStyle: style, lineWidth: width });
    return this;
  }

  /** Returns its ends on the screen. */
  line(from, to, dashes = []) {
    const ends = this.camera.projectLine(from, to);
    this.context.setLineDash(dashes);
    tracePath(this.context, ends);
    this.context.stroke();
    this.context.setLineDash([]);
    return ends;
  }

  arrow(from, to, dashes) {
    const [tail, tip] = this.line(from, to, dashes);
    if (!tip || Math.hypot(tip[0] - tail[0], tip[1] - tail[1]) < 4) return;
    const angle = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
    const barb = (turn) => [tip[0] + 8 * Math.cos(angle + turn), tip[1] + 8 * Math.sin(angle + turn)];
    tracePath(this.context, [barb(-0.45), tip, barb(0.45)]);
    this.context.stroke();
  }

  /** `radius` is in pixels, and `how` is "fill" or "stroke". */
  circle(point, radius, how) {
    const at = this.camera.project(point);
    if (!at) return;
    this.context.beginPath();
    this.context.arc(at[0], at[1], radius, 0, 2 * Math.PI);
    this.context[how]();
  }
}
