import { get, poll, post } from "../api.js";
import { button, field, h, input, panel, put, row, select, soft, split, whenChanged } from "../dom.js";
import { remote } from "./buttons.js";
import { way } from "./controls.js";
import { draft, isPoker, laidOut, needCamera, remember } from "./draft.js";
import { Editor } from "./editor.js";
import { pokerModel } from "./poker.js";
import { cabinetModel } from "./regions.js";
import { dealer, tableModel } from "./table.js";

const ADVICE = {
  cabinet: "Play about eight rounds, with a win, a loss, a dealer's bust and a split among them. Pause a second at each screen.",
  poker: "Learn finds the boxes of a draw poker machine. You can also draw them yourself, with five cards on the screen.",
  table: "Deal three hands, one of them to the river and one with a challenge. Take your hands away after each move.",
};

const onDesktop = () => draft.kind === "cabinet" && way() === "pointer";

function clickEachOption() {
  const centre = ([x, y, width, height]) => [Math.round(x + width / 2), Math.round(y + height / 2)];
  const options = Object.entries(draft.profile.options ?? {}).filter(([name]) => name !== "bet");
  for (const [name, { box }] of options) {
    const buttons = (draft.profile.buttons ??= {});
    buttons[name] ??= { click: centre(box) };
  }
}

function worth(profile) {
  const set = (unit) => {
    for (const meter of Object.values(profile.meters)) meter.unit = unit || "1";
    remember();
  };
  return profile.meters && [
    field("One on the meters is worth", input(profile.meters.credit?.unit, set, { placeholder: "1 for dollars, 0.05 for nickel credits" })),
    !profile.meters.bet && field("With no bet meter, the bet is", input(profile.habits?.fixed_bet, (bet) => {
      profile.habits = { ...profile.habits, fixed_bet: bet || undefined };
      remember();
    })),
  ];
}

export async function layout(home) {
  await needCamera();
  await post("setup/collect", { on: true });
  const { profile } = draft, missing = h("div"), money = h("div"), progress = h("div"), which = h("div");
  const model = draft.kind === "table" ? tableModel(profile) : (isPoker() ? pokerModel : cabinetModel)(profile, home), editor = new Editor(model);
  let number = null, view = await get("setup/view");
  const adopt = (parts, notes = []) => {
    for (const optional of ["banner", "banner_line", "cube"]) delete profile[optional];
    Object.assign(profile, parts);
    if (onDesktop()) clickEachOption();
    remember();
    put(missing, notes.map((note) => h("div", { class: "check warning" }, note)));
    put(money, worth(profile));
    editor.choose(null);
  };
  const propose = async () => {
    if (laidOut() && !confirm("Replace the boxes with a new proposal?")) return;
    const { parts, missing } = await post("setup/propose");
    adopt(parts, missing);
  };
  const drawProgress = whenChanged(progress, ([kept, studied, ended]) =>
    [h("p", { class: "figures", id: "kept" }, `${kept} screens kept, ${studied} studied`), ended && soft("The film has ended.")]);
  const drawWhich = whenChanged(which, (kept) => field("Show", select(
    [["", "The live screen"], ...Array.from({ length: kept }, (_, n) => [String(n), `Kept screen ${n + 1}`])], String(number ?? ""),
    (value) => (number = value === "" ? null : Number(value)))));

  editor.stage.onClick(([x, y]) => {
    const [width, height] = editor.stage.size;
    return onDesktop() && !laidOut() && post("setup/click", { x: Math.min(x / width, 1), y: Math.min(y / height, 1) });
  });
  poll(editor.stage.node, 200, async () => {
    view = await get("setup/view");
    drawProgress([view.kept, view.studied, view.ended]);
    if (view.error) throw new Error(view.error);
    drawWhich(view.kept);
    await editor.stage.show(`api/setup/screen.jpg${number === null ? "" : `?number=${number}`}`);
    if (!editor.stage.dragging) editor.draw();
  });
  poll(editor.list, 700, async () => {
    if (view.studied < view.kept && !laidOut()) await post("setup/collect", { on: true });
    if (!laidOut()) return;
    Object.assign(editor, await post("setup/read", { profile, number }));
  });
  put(money, worth(profile));
  editor.choose(null);
  return split(
    panel(null, editor.stage.node, draft.kind === "table" ? dealer() : row(remote(home.buttons)), which),
    [panel("Propose",
      soft(ADVICE[isPoker() ? "poker" : draft.kind], onDesktop() && " Click on the picture to play."),
      progress,
      row(!isPoker() && button("Propose the layout", propose, { class: !laidOut() && "primary" }),
        button("Keep this screen", () => post("setup/collect", { on: true, now: true }), { title: "For a screen that never rests" }),
        !laidOut() && button("Draw it myself", () => laidOut() || adopt(model.skeleton(view.size)))),
      missing, money),
    panel("Correct", editor.list, editor.details)]);
}
