// The dialog that chooses a rule and a grid: for a new pattern, or for the present one.

/** @import { Root } from "./dom.js" */
/** @import { Submit } from "./forms.js" */
/** @import { Choices, Connection } from "./protocol.js" */
import { make, within } from "./dom.js";
import { showError, showForm } from "./forms.js";

/**
 * Returns the function that shows it.
 * @type {(root: Root, connection: Connection, submit: Submit) => (isNew: boolean) => void}
 */
export function startSetup(root, connection, submit) {
  const { find, get, write } = within(root);
  const [dialog, form] = [find("setup", HTMLDialogElement), find("settings", HTMLFormElement)];
  const [width, height, spelling] = ["width", "height", "spelling"].map((id) => find(id, HTMLInputElement));
  const radios = (/** @type {string} */ name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));
  /** It is kept as it is until its controls change, since they cannot describe every grid. Null while a side is faulty. */
  let grid = /** @type {string | null} */ ("");

  /** @type {(value: string, name: string, line: string) => HTMLElement} */
  const option = (value, name, line) => make("label", Object.assign(make("input"), { type: "radio", name: "rule", value }), make("b", name), " ", make("small", line));

  /** @param {Choices} present */
  function fillIn({ rules, rule, name, grid: presentGrid, sides, isJoined }) {
    const own = name ?? rule;
    const ownLine = rules.find(([known]) => known === own)?.[1];
    const chosen = ownLine ? own : rule;
    const others = rules.filter(([known]) => known !== own).map(([known, line]) => option(known, known, line));
    // The chosen rule comes first, as a phone shows only the top of the list.
    get("named-rules").replaceChildren(option(chosen, own, ownLine ?? "The present rule."), ...others);
    [radios("rule").value, grid] = [chosen, presentGrid];
    radios("edges").value = !grid ? "plane" : isJoined ? "T" : "P";
    [width.value, height.value] = sides.map((side) => `${side ?? 10}`);
    get("sides").hidden = !grid;
    get("named-rules").scrollTop = 0;
    if (spelling.value) return;
    spelling.value = rule + grid;
    if (root.activeElement === spelling) spelling.select();
  }

  form.oninput = ({ target }) => {
    if (target === spelling) return;
    const [edges, sides] = [radios("edges").value, [width, height].map(({ value }) => value.trim())];
    const isGrid = target === width || target === height || /** @type {HTMLInputElement} */ (target).name === "edges";
    const board = sides.every((side) => /^0*[1-9]\d*$/.test(side)) ? `:${edges}${sides}` : null;
    if (isGrid) grid = edges === "plane" ? "" : board;
    get("sides").hidden = edges === "plane";
    spelling.value = radios("rule").value + (grid === "" ? ":plane" : (grid ?? ""));
  };
  spelling.oninput = () => (grid ??= "");

  return (isNew) => {
    form.reset();
    dialog.classList.toggle("new", isNew);
    write("setup-title", isNew ? "New pattern" : "Rule and grid");
    write("create", isNew ? "Create" : "OK");
    showForm(dialog, isNew ? undefined : spelling);
    dialog.scrollTop = 0;
    const isFilled = connection.call("choices").then(
      ({ value }) => (fillIn(value), true),
      ({ message }) => showError(dialog, message),
    );
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (!(await isFilled)) return;
      if (grid === null) return showError(dialog, "The width and the height must be whole numbers, from 1 up.");
      submit(dialog, isNew ? { start: { rule: radios("rule").value, grid, cells: radios("cells").value } } : { rule: spelling.value });
    };
  };
}
