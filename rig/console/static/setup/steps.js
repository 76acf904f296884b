import { get } from "../api.js";
import { h, panel, row, soft } from "../dom.js";
import { buttons } from "./buttons.js";
import { camera } from "./camera.js";
import { cards } from "./cards.js";
import { controls } from "./controls.js";
import { address, draft, isPoker, load, putAway } from "./draft.js";
import { layout } from "./layout.js";
import { adoptLearning, learn } from "./learn.js";
import { phrases } from "./phrases.js";
import { rules } from "./rules.js";
import { save } from "./save.js";
import { chips, house } from "./table.js";
import { beginButtons, unfinished } from "./unfinished.js";

const STEPS = { cabinet: { camera, controls, rules, learn, save }, table: { camera, layout, chips, house, save } };
const BY_HAND = { cabinet: { buttons, layout, phrases, cards }, table: {} };
/** Draw poker has no phrases, since its hands are known by their names. */
const isOfThisGame = (step) => !(isPoker() && step === "phrases");
const titled = (name) => name[0].toUpperCase() + name.slice(1);
const problem = (error) => panel(null, h("div", { class: "check problem" }, error.message));

async function home() {
  const known = await get("home");
  return isPoker() ? { ...known, ...known.poker } : known;
}

async function choice(trouble) {
  await putAway();
  const { setups } = await get("home");
  return [trouble && problem(trouble), panel("A new machine", beginButtons(true)), unfinished(setups)];
}

export async function setup(key, step) {
  if (!key) return choice();
  try {
    await load(key);
  } catch (error) {
    return choice(error);
  }
  await adoptLearning();
  const main = Object.keys(STEPS[draft.kind]), byHand = Object.keys(BY_HAND[draft.kind]).filter(isOfThisGame);
  const now = [...main, ...byHand].includes(step) ? step : main[0];
  const path = main.includes(now) ? main : [...byHand, "save"], next = path[path.indexOf(now) + 1];
  const link = (name) => h("a", { href: address(name), "aria-current": name === now && "step" }, titled(name));
  const content = await { ...STEPS[draft.kind], ...BY_HAND[draft.kind] }[now](await home()).catch(problem);
  return [
    h("nav", { class: "steps numbered", "aria-label": "Steps" }, main.map(link)),
    byHand.length > 0 && h("nav", { class: "steps", "aria-label": "By hand" }, soft("By hand"), byHand.map(link)),
    h("div", { class: "column", id: "step", role: "group", "aria-label": titled(now), tabindex: -1 }, content),
    next && row(h("a", { class: "button primary", href: address(next) }, `Next: ${next}`)),
  ];
}
