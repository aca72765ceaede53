// Ties the buttons, the keys and the pointer to the viewer.
import { byId, isAdding } from "./dom.js";
import { attachGestures } from "./gestures.js";
import { pickBody } from "./picking.js";

function commandsOf(viewer) {
  const stepFrames = (way) => (event) => viewer.seek(viewer.frame + way * (event.shiftKey ? 10 : 1));
  const stepRows = (way) => () => viewer.step(viewer.listPanel.listing, way);
  const stepEvents = (way) => () => viewer.step(viewer.listings.events, way);
  return [
    { keys: [" "], button: "play", run: () => viewer.togglePlay() },
    { keys: ["arrowleft"], button: "back", run: stepFrames(-1) },
    { keys: ["arrowright"], button: "forward", run: stepFrames(1) },
    { keys: ["arrowup"], run: stepRows(-1), worksInSearch: true },
    { keys: ["arrowdown"], run: stepRows(1), worksInSearch: true },
    { button: "previous-event", run: stepEvents(-1) },
    { button: "next-event", run: stepEvents(1) },
    { keys: ["home"], run: () => viewer.seek(0) },
    { keys: ["end"], run: () => viewer.seek(Infinity) },
    { keys: ["-"], button: "slower", run: () => viewer.changeSpeed(-1) },
    { keys: ["+", "="], button: "faster", run: () => viewer.changeSpeed(1) },
    { keys: ["f"], button: "fit", run: () => viewer.fit() },
    { keys: ["c"], button: "follow", run: () => viewer.toggleFollowing() },
    { keys: ["x"], button: "xray", run: () => viewer.toggle("isXray") },
    { keys: ["g"], button: "grid", run: () => viewer.toggle("hasGrid") },
    { keys: ["q"], button: "rays", run: () => viewer.toggle("hasQueries") },
    { button: "compare", run: () => viewer.toggle("isComparing") },
    { keys: ["/"], run: () => byId("search").select() },
    { keys: ["escape"], run: () => viewer.clearMarks() },
  ];
}

/** An empty search field has no use for Space or for the keys that move its cursor. */
function isTyping(event, command) {
  const search = byId("search");
  if (event.target !== search) return false;
  const isIdle = !search.value && (event.key === " " || /^(Arrow|Home|End)/.test(event.key));
  return !command?.worksInSearch && !isIdle;
}

/** The keys mean the same whichever control has the focus, so it is Enter that presses a button. */
function attachKeys(viewer, commands) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const command = commands.find(({ keys }) => keys?.includes(event.key.toLowerCase()));
    if (event.target === byId("search") && (event.key === "Enter" || event.key === "Escape")) {
      event.preventDefault();
      event.target.blur();
      const { listing } = viewer.listPanel;
      if (event.key === "Enter" && !listing.isTimed && listing.items[0])
        viewer.choose(listing.items[0], event.shiftKey);
    } else if (command && !isTyping(event, command)) {
      event.preventDefault();
      command.run(event);
    }
  });
  // Firefox presses a button as Space comes up, whatever became of its going down.
  addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
}

function clickScene(viewer, event) {
  const body = pickBody(viewer.scene.items, viewer.camera, event.offsetX, event.offsetY);
  if (body) viewer.markBody(body, isAdding(event));
  else if (!isAdding(event)) viewer.clearMarks();
}

export function attachControls(viewer) {
  const commands = commandsOf(viewer);
  for (const { button, run } of commands) if (button) byId(button).addEventListener("click", run);
  attachKeys(viewer, commands);
  byId("scrubber").addEventListener("input", (event) => viewer.seek(Number(event.target.value)));
  attachGestures(byId("overlay"), viewer.camera, {
    onMove: () => viewer.invalidate(),
    onClick: (event) => clickScene(viewer, event),
  });
  byId("scene").addEventListener("webglcontextlost", (event) => event.preventDefault());
  byId("scene").addEventListener("webglcontextrestored", () => viewer.makeRenderer());
}
