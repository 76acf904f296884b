import { get, poll, post, upload } from "./api.js";
import { badge, button, column, field, gauges, h, input, panel, put, row, select, soft, split, table, whenChanged } from "./dom.js";
import { keypad } from "./keypad.js";
import { evidence, ledger } from "./review.js";
import { Stage, still } from "./stage.js";

const PLAY = {
  strategy: ["Play: basic strategy, or a made-up poker match", {}],
  cover: ["Seek the rare cases", { cover: 3 }],
  conformance: ["Conformance suite", { suite: "conformance" }],
  scenarios: ["Scenario suite", { suite: "scenarios" }],
  full: ["Both suites", { suite: "full" }],
  watch: ["Watch a person play", { command: "watch" }],
};
const VISIT = {
  serial: "Serial number", site: "Site", software: "Software version", technician: "Technician",
  before: "Audit ticket before", after: "Audit ticket after",
};
// `video` is a film's name, or "" for the bench's camera. It is null from when a film is offered until that film is
// there, and stays so if the film is refused: the earlier choice would put another machine under this serial number.
const form = { bench: "", play: "strategy", rounds: "", video: "", adding: null, visit: {} };
// A film may arrive after the form that it was offered to has been drawn anew.
let onFilmSettled = () => {};

function orderForm(home) {
  const node = h("div"), starter = h("div"), picture = h("div"), adder = h("div");
  const start = async () => {
    const what = Object.hasOwn(PLAY, form.play) ? PLAY[form.play][1] : { script: form.play };
    const watching = form.play === "watch" ? { video: form.video || null, visit: form.visit } : {};
    await post("run", { bench: form.bench, rounds: Number(form.rounds) || null, ...what, ...watching });
  };
  const addFilm = async ({ target: { files: [file] } }) => {
    if (!file) return;
    Object.assign(form, { video: null, adding: file.name });
    drawFilm();
    try {
      form.video = (await upload(file)).film;
    } finally {
      form.adding = null;
      onFilmSettled();
    }
  };
  // Only these parts are drawn again, so that what is being typed beside them is kept.
  const drawFilm = () => {
    if (form.video && !home.films.includes(form.video)) home.films.push(form.video);
    const choices = [["", "The bench's camera"], ...home.films], adding = form.adding !== null;
    if (form.video === null) choices.unshift([null, adding ? `Adding ${form.adding}…` : "No film was added"]);
    const choose = (value) => {
      if (value === "" || home.films.includes(value)) form.video = value;
      drawFilm();
    };
    put(picture, field("Picture", select(choices, form.video, choose, { disabled: adding })));
    put(adder, field("Or add a film", h("input", { type: "file", accept: "video/*", disabled: adding, onchange: addFilm })));
    put(starter, button("Start", start, { class: "primary", disabled: form.play === "watch" && form.video === null }));
  };
  const draw = () => {
    drawFilm();
    return put(node,
      row(
        field("Bench", select(home.benches, form.bench, (value) => (form.bench = value))),
        field("What to do", select([...Object.entries(PLAY).map(([key, [words]]) => [key, words]), ...home.scripts], form.play,
          (value) => ((form.play = value), draw()))),
        field("At most this many rounds", input(form.rounds, (value) => (form.rounds = value), { type: "number", min: 1 })),
        starter),
      form.play === "watch" && h("div", { class: "tiles" }, picture, adder,
        Object.entries(VISIT).map(([key, title]) => field(title, input(form.visit[key], (value) => (form.visit[key] = value),
          { maxlength: 200, placeholder: title.includes("ticket") && "in=1204.50 out=980.25 games=2311" })))));
  };
  onFilmSettled = drawFilm;
  return draw();
}

function headline({ name, running, paused, stopping, result, machine, counts, messages }) {
  if (!name) return null;
  const state = running ? (stopping ? "stopping" : paused ? "paused" : "running") : result?.verdict ?? "rig-error";
  return h("section", { class: `verdict ${state}` },
    h("div", { class: "row apart" },
      h("div", {}, badge(running || result ? state : "not started"), h("h1", {}, machine || name)),
      gauges([["passed", counts.pass, "pass"], ["failed", counts.fail, counts.fail && "fail"],
        ["inconclusive", counts.inconclusive, counts.inconclusive && "inconclusive"]]),
      running && button(paused ? "Resume" : "Pause", () => post("pause", { paused: !paused }), { title: "At the end of the round" }),
      result && h("a", { class: "button", href: `#/runs/${encodeURIComponent(name)}` }, "Review this run")),
    result && h("p", {}, result.reason),
    messages.slice(-3).map((message) => soft(message)));
}

function finding(name, folder, { round, clause, summary, frame, marks }) {
  return h("div", { class: "check fail finding" },
    h("p", {}, h("b", {}, `Round ${round}, ${clause}`), h("br"), summary),
    still(`The screen in round ${round}`, evidence(name, folder + frame), marks));
}

/** One cabinet or table. Returns its node, and a function that brings it up to date. */
function stationView(number, name, hasKeypad) {
  const stage = new Stage("The camera's picture");
  const drawers = {
    now: (now) => gauges(Object.entries(now), "plain"),
    prompt: (prompt) => prompt && panel("Dealer", h("div", { class: "prompt" }, prompt)),
    entries: (entries) => entries.length > 0 && soft(`Keyed: ${entries.join("; ")}`),
    rounds: (rounds) => h("div", { class: "scroll" }, ledger(rounds.toReversed())),
    findings: ([folder, findings]) => (findings.length ? findings.toReversed().map((found) => finding(name, folder, found)) : soft("None.")),
    clauses: (clauses) => table(["Clause", "Rounds"], clauses.map(({ clause, title, checked }) =>
      h("tr", { class: checked ? "" : "soft" }, h("td", { title: clause }, title), h("td", { class: "figures" }, String(checked))))),
  };
  const parts = Object.fromEntries(Object.keys(drawers).map((key) => [key, h("div")]));
  const draws = Object.entries(drawers).map(([key, draw]) => [key, whenChanged(parts[key], draw)]);
  const node = split(
    [parts.prompt, panel(null, stage.node, h("p"), parts.now, parts.entries), panel("Ledger", parts.rounds)],
    [hasKeypad && keypad(), panel("Findings", parts.findings), panel("Coverage", parts.clauses)]);
  async function update(station, running) {
    const shown = { ...station, prompt: running && station.prompt, findings: [station.folder, station.findings] };
    parts.prompt.hidden = !shown.prompt;
    for (const [key, draw] of draws) draw(shown[key]);
    await stage.show(`api/run/picture.jpg?station=${number}`, station.size);
    stage.mark(station.marks);
  }
  return { node, update };
}

export async function run(bench) {
  const home = await get("home");
  form.bench = bench ?? (home.benches.includes(form.bench) ? form.bench : home.benches[0]);
  const order = panel("Start a run", home.benches.length ? orderForm(home) : soft("Set a machine up first."));
  const top = h("div"), drawTop = whenChanged(top, headline), live = column();
  let views = [];
  const drawLive = whenChanged(live, ([name, keyed, kinds]) => {
    views = kinds.map((isTable, number) => stationView(number, name, keyed && isTable));
    return views.map(({ node }) => node);
  });
  poll(order, 300, async () => {
    const { stations, keypad, ...state } = await get("run"), begun = stations.every(Boolean) ? stations : [];
    order.hidden = state.running;
    drawTop({ ...state, machine: begun.map(({ machine }) => machine).join(" and ") });
    drawLive([state.name, keypad, begun.map((station) => station.table)]);
    await Promise.all(begun.map((station, number) => views[number].update(station, state.running)));
  });
  return [order, top, live];
}
