// The rig learns the machine, and the page shows what it finds and puts its questions.
import { get, poll, post } from "../api.js";
import { button, field, gauges, h, input, panel, row, soft, split, whenChanged } from "../dom.js";
import { Stage } from "../stage.js";
import { applyWay, isFilmed, spec, way } from "./controls.js";
import { address, draft, laidOut, remember, setter } from "./draft.js";

const FINDINGS_SHOWN = 5;
const NOT_LEARNT = ["name", "rules", "sas", "help_terms", "names", "taught"];
const FIELDS = { "--channels": "Channels that may be tried", "--screen": "The screen's pixels", "--max-staked": "Stake at most" };
const route = () => `learning/${encodeURIComponent(draft.learning)}`;

/** The learnt buttons, with the wiring that was named by hand, and those that the habits press. */
function buttonsWith(learnt, { buttons = {}, habits = {} }) {
  const used = Object.values(learnt).map((button) => spec(button).channel), merged = { ...learnt };
  for (const [name, button] of Object.entries(buttons)) {
    const { channel } = spec(button), { click, ...seen } = spec(learnt[name] ?? {});
    if (channel !== undefined && !used.includes(channel)) merged[name] = { ...spec(button), ...seen };
    else if ([habits.start_up, habits.wake].flat().includes(name)) merged[name] ??= button;
  }
  return merged;
}

/** The learnt profile replaces the layout. What cannot be learnt stays. */
function adopt(learnt) {
  const { profile } = draft, kept = Object.entries(profile).filter(([key]) => NOT_LEARNT.includes(key));
  const { fixed_bet, ...habits } = profile.habits ?? {};
  draft.profile = { ...learnt, ...Object.fromEntries(kept), buttons: buttonsWith(learnt.buttons, profile) };
  draft.profile.rules = { ...learnt.rules, ...profile.rules };
  if (Object.keys(habits).length) draft.profile.habits = { ...habits, ...learnt.habits };
  Object.assign(draft, { relearnt: Boolean(draft.file), passedOver: false });
  remember();
}

function take({ running, outcome }) {
  if (running || !outcome || draft.adopted === draft.learning) return;
  // One that was not proved never replaces a layout unasked.
  draft.passedOver = Boolean(outcome.profile && !outcome.proved && laidOut());
  if (outcome.profile && !draft.passedOver) adopt(outcome.profile);
  draft.adopted = draft.learning;
  remember();
}

/** Learning may have ended while another page was open, or none. Returns whether it is still under way. */
export async function adoptLearning() {
  if (draft.learning === draft.adopted) return false;
  const state = await get(route());
  take(state);
  return state.running;
}

async function start() {
  applyWay();
  const chosen = isFilmed() ? "watch" : way();
  if (!draft.bench.camera.source) throw new Error("Choose a camera first.");
  if (chosen === "channels" && !draft.channels) throw new Error("Controls, “Channels that may be tried”: it needs an answer.");
  if (draft.minutes && !(draft.minutes >= 1 && draft.minutes <= 600)) throw new Error("Give it 1 to 600 minutes.");
  if (laidOut() && !confirm("Replace the boxes, the buttons and the phrases with what is learnt?")) return;
  const { name } = await post("learning", {
    bench: draft.bench, rules: draft.profile.rules, file: draft.file, watch: chosen === "watch",
    channels: chosen === "channels" ? draft.channels : "", screen: (chosen === "touch" && draft.touchSize) || "",
    minutes: draft.minutes ?? "", max_staked: draft.maxStaked ?? "",
  });
  draft.learning = name;
  remember();
}

function limits() {
  const plays = way() !== "watch";
  return [
    soft(plays ? "Bring the machine to its table, with credits for about a hundred rounds." : "Start, and then play as usual."),
    row(field("At most this many minutes", input(draft.minutes, setter(draft, "minutes"), { type: "number", min: 1, max: 600, placeholder: "10" })),
      plays && field("Stake at most", input(draft.maxStaked, setter(draft, "maxStaked"), { placeholder: "5000.00" }))),
    row(button("Start learning", start, { class: laidOut() ? "" : "primary" })),
  ];
}

function progress({ played, doing, stopping }) {
  return [
    h("div", { role: "status" }, gauges([["rounds", played]]), h("p", {}, stopping ? "Finishing with what has been learnt…" : `The rig is ${doing}.`)),
    row(button("Finish now", () => post("stop"))),
  ];
}

function question({ text, choices }, answer) {
  const typed = h("input", { placeholder: "x, y" });
  const answerTyped = () => {
    const place = typed.value.match(/\d+/g)?.map(Number);
    if (place?.length !== 2) throw new Error("A place is two numbers, as in 640, 500.");
    return answer(place);
  };
  const middle = ([x, y, width, height]) => [x + Math.floor(width / 2), y + Math.floor(height / 2)];
  return panel("A question",
    h("p", { class: "prompt", role: "alert" }, text), soft("Choose one, or click on the picture."),
    row(choices.map(({ box, text }, n) => button(`${n + 1}: ${text}`, () => answer(middle(box))))),
    row(field("Or its place", typed), button("Answer", answerTyped), button("Pass", () => answer(null))));
}

function stepThatAnswers(setting) {
  const steps = { camera: "camera", buttons: "buttons", phrases: "phrases", taught: "cards" };
  return steps[setting?.split(".")[0]] ?? "layout";
}

function verdict({ proved, profile, rounds, findings, unmet, unchecked, questions, folder }) {
  const open = questions.map(({ text, setting }, n) => h("div", { class: "check warning" },
    h("p", {}, text), h("img", { src: `api/${route()}/question-${n + 1}.png`, alt: "What the rig saw" }),
    (profile || setting !== "meters.credit") && h("a", { href: address(stepThatAnswers(setting)) }, `Answer it under ${stepThatAnswers(setting)}`)));
  return h("section", { class: `verdict ${proved ? "pass" : "inconclusive"}`, role: "status" },
    h("h1", {}, proved ? "Learnt" : "Not proved"),
    !profile && h("p", {}, "Too little was found to make a profile, so nothing was kept. Start learning again, and give it up to ten minutes."),
    rounds.played > 0 && h("p", {}, `${rounds.passed + rounds.failed} of ${rounds.played} fresh rounds were judged.`),
    findings.slice(0, FINDINGS_SHOWN).map(({ clause, summary }) => h("div", { class: "check fail" }, h("b", {}, `${clause}: `), summary)),
    findings.length > 0 && soft(`Those were found under a draft, so confirm them with a run. The reports are in ${folder}.`),
    proved && unmet.length > 0 && soft(`Not yet met: ${unmet.join(", ")}.`),
    proved && unchecked.length > 0 && soft(`Not found, and so not checked: ${unchecked.join(", ")}.`),
    draft.passedOver && row(soft("The earlier layout was kept."), button("Use this one instead", () => adopt(profile))),
    open);
}

function ending({ running, outcome, messages }) {
  if (running) return null;
  if (outcome) return verdict(outcome);
  const said = messages.at(-1)?.replace(/^(rig )?error: /, "");
  const why = said?.replace(/--[a-z-]+/g, (option) => (option in FIELDS ? `“${FIELDS[option]}”` : option)) ?? "The learning was cut short, and has stored nothing yet.";
  return panel(null, h("div", { class: "check problem", role: "alert" }, why));
}

export async function learn() {
  const stage = new Stage("The machine, with what has been found on it");
  const [steering, asked, ended] = [h("div"), h("div"), h("div")];
  let waiting = null;
  const answer = (place) => post(`${route()}/answer`, { place });
  const drawSteering = whenChanged(steering, (state) => (state ? progress(state) : limits()));
  const drawQuestion = whenChanged(asked, (open) => open && question(open, answer));
  const drawEnding = whenChanged(ended, ending);
  stage.onClick((place) => waiting && answer(place));

  async function follow() {
    if (!draft.learning) return drawSteering(null);
    const followed = draft.learning, state = await get(route()), { running, played, doing, stopping, outcome, messages } = state;
    if (followed !== draft.learning) return;
    take(state);
    waiting = state.question;
    drawSteering(running ? { played, doing, stopping } : null);
    drawQuestion(waiting ? { text: waiting.text, choices: waiting.choices } : null);
    drawEnding({ running, outcome, messages, passedOver: draft.passedOver });
    if (waiting) await stage.showData(waiting.picture);
    else await stage.show(`api/${route()}/picture.jpg`, state.size);
    stage.mark(waiting ? [] : state.marks);
  }

  await follow();
  poll(steering, 400, follow);
  return split(panel(null, stage.node), [asked, ended, panel("Learn", steering)]);
}
