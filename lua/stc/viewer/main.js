// Opens the page's recording.
import { attachControls } from "./controls.js";
import { byId } from "./dom.js";
import { Replay } from "./replay.js";
import { showTitle } from "./status.js";
import { Viewer } from "./viewer.js";

function start() {
  const replay = new Replay(JSON.parse(byId("recording").textContent));
  const viewer = new Viewer(replay);
  showTitle(replay);
  attachControls(viewer);
  viewer.resize();
  viewer.camera.fit(replay.stage, 1.08);
  viewer.address.read();
  new ResizeObserver(() => {
    const { camera } = viewer;
    if (camera.width === byId("scene").clientWidth && camera.height === byId("scene").clientHeight) return;
    viewer.resize();
    viewer.listPanel.revealFrame();
    viewer.draw();
  }).observe(byId("stage"));
  // For the browser's console, and the tests.
  globalThis.viewer = viewer;
}

start();
