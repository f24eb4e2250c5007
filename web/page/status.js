// Everything around the canvas that a frame changes.

/** @import { Root } from "./dom.js" */
/** @import { Answer, Connection, Frame, Swatch } from "./protocol.js" */
import { fill, isEmbedded, make, within } from "./dom.js";
import { showRun } from "./keys.js";

const MOST_TRAY_STATES = 8;
const MOST_NAMED_TRAY_STATES = 4;

/** The characters' worth of room that a figure takes with its label. Long figures get a smaller font. */
const widthOf = (/** @type {string} */ figure) => Math.max(8, figure.length);

/** @type {(group: Element, chosen: number | null) => void} */
function choose(group, chosen) {
  [...group.children].forEach((button, at) => (button.ariaPressed = `${at === chosen}`));
}

/**
 * Returns the function that shows a frame's status.
 * @type {(root: Root, connection: Connection) => (frame: Frame) => void}
 */
export function startStatus(root, connection) {
  const { find, get, write } = within(root);
  const timeline = find("timeline", HTMLInputElement);
  let isScrubbing = false;

  /** @param {Frame} frame */
  function showStatus({ status, hasGrid, cursor, canMove }) {
    const name = status.name + (status.isUnsaved ? " •" : "");
    fill(get("name"), name, () => {
      if (!isEmbedded(root)) document.title = `${name} – Herschel`;
      return [name];
    });
    for (const id of /** @type {const} */ (["rule", "speed", "generation", "population"])) write(id, status[id]);
    get("choice").hidden = !status.choice;
    if (status.choice) write("choice", status.choice.join(" of "));
    write("rule-name", status.ruleName ?? "");
    get("figures").style.setProperty("--characters", `${widthOf(status.generation) + widthOf(status.population)}`);
    write("save-title", `Save generation ${status.generation}`);
    write("place", status.place ? `${status.zoom}   ${status.place}` : status.zoom);

    const tools = ["draw", "pick", "select", "pan", "why"].map((tool) => [tool, tool === status.tool]);
    const modes = { follow: status.isFollowing, calm: status.isCalm, grid: hasGrid, cursor: cursor !== null };
    for (const [id, isOn] of [...tools, ...Object.entries(modes)]) get(`${id}`).ariaPressed = `${isOn}`;
    [get("undo").ariaDisabled, get("redo").ariaDisabled] = [`${!status.canUndo}`, `${!status.canRedo}`];
    get("board").dataset.tool = canMove ? "move" : status.tool;
    get("lost").hidden = !status.isLost || status.isFloating;
    get("find-parent").hidden = status.parent !== "offered";
    get("stop-search").hidden = status.parent !== "searching";

    get("clip").hidden = !status.selection && !status.isFloating;
    get("clip").classList.toggle("floats", status.isFloating);
    get("open-paste").hidden = !status.canOpenPaste;
    get("save").classList.toggle("selects", status.selection !== null);
    write("size", status.selection ?? "");

    showRun(find("run", HTMLButtonElement), status);
    showTimeline(status.timeline, status.generation);
    showGraph(status.graph);
    showStates(status.states, status.state);
    showAnswer(status.answer);
  }

  /** @type {(span: [string, string, number], generation: string) => void} */
  function showTimeline([first, furthest, share], generation) {
    write("first", first);
    write("furthest", furthest);
    timeline.ariaValueText = `generation ${generation}`;
    if (!isScrubbing) timeline.valueAsNumber = share;
    timeline.style.setProperty("--done", `${100 * share}%`);
  }

  /**
   * The vertical axis runs from zero to the highest recent population.
   * @param {number[]} populations
   */
  function showGraph(populations) {
    const values = populations.length > 1 ? populations : [...populations, ...populations];
    const most = Math.max(1, ...values);
    const points = values.map((value, at) => `${(100 * at) / (values.length - 1)},${98 - 94 * (value / most)}`).join(" ");
    find("curve", SVGPolylineElement).setAttribute("points", points);
    find("area", SVGPolygonElement).setAttribute("points", `0,100 ${points} 100,100`);
  }

  /** @type {(group: string, states: Swatch[], shorten: (label: string) => string) => void} */
  function listStates(group, states, shorten) {
    fill(get(group), states, () =>
      states.map(({ label, colour }, state) => {
        const button = make("button", shorten(label));
        button.title = button.ariaLabel = `Draw state ${label}`;
        [button.className, button.dataset.close] = ["swatch", ""];
        button.style.setProperty("--swatch", colour);
        button.onclick = () => connection.command({ state });
        return button;
      }),
    );
  }

  /**
   * A few states are shown in a tray on the board; more need the palette.
   * @type {(states: Swatch[], chosen: number) => void}
   */
  function showStates(states, chosen) {
    get("inks").hidden = states.length === 2 && chosen === 1;
    // A label is a number and perhaps a name. The tray has room for one of them.
    const isNamed = states.length <= MOST_NAMED_TRAY_STATES;
    listStates("handy", states.length > MOST_TRAY_STATES ? [] : states, (label) => label.replace(isNamed ? /^\d+ / : / .*/, ""));
    listStates("swatches", states, (label) => label);
    for (const group of ["handy", "swatches"]) choose(get(group), chosen);
    // With the tray shown, this button is needed only for the state's name.
    get("ink").hidden = isNamed || (states.length <= MOST_TRAY_STATES && states[chosen].label === `${chosen}`);
    write("ink", states[chosen].label);
    get("ink").style.setProperty("--swatch", states[chosen].colour);
  }

  /** @param {Answer | null} answer */
  function showAnswer(answer) {
    get("answer").hidden = !answer;
    if (!answer) return;
    write("subject", answer.title);
    fill(get("fate"), answer.summary, () => answer.summary.map((line) => make("p", line)));
    fill(get("census"), answer.census, () =>
      answer.census.map(([count, name], row) => {
        const button = make("button", make("b", count), " ", name);
        button.title = "Highlight these on the board";
        button.onclick = () => connection.command({ highlight: row });
        return button;
      }),
    );
    choose(get("census"), answer.highlighted);
  }

  timeline.oninput = () => connection.command({ scrub: timeline.valueAsNumber });
  timeline.onpointerdown = () => (isScrubbing = true);
  timeline.onlostpointercapture = timeline.onpointerup = timeline.onpointercancel = () => (isScrubbing = false);
  // A hundredth of a short timeline would round to no step at all.
  timeline.onkeydown = (event) => {
    const command = { ArrowLeft: "back", ArrowRight: "next" }[event.key];
    if (!command) return;
    event.preventDefault();
    connection.command(command);
  };
  return showStatus;
}
