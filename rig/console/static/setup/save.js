import { post } from "../api.js";
import { button, field, h, input, panel, put, row, soft } from "../dom.js";
import { draft, remember, setter } from "./draft.js";

function extras({ bench }) {
  if (!bench.actuator) return null;
  return h("div", { class: "tiles" },
    field("The most that one run may stake", input(bench.actuator.spend_limit, setter(bench.actuator, "spend_limit"), { placeholder: "5000.00" })),
    field("SAS port, if there is a spare one", input(bench.sas?.port, setter(bench, "sas", (port) => ({ ...bench.sas, port })))),
    !bench.stacker?.hook && field("Address that stacks a development build's deck", input(bench.stacker?.url, setter(bench, "stacker", (url) => ({ url })))));
}

/** Without chips that were given no value; and without a split, if its hands have no zones to be read in. */
function playable(profile) {
  const valued = (chips) => Object.fromEntries(Object.entries(chips ?? {}).filter(([, chip]) => (chip.value ?? chip) !== ""));
  if (profile.seats) return { ...profile, chips: valued(profile.chips), wager_chips: valued(profile.wager_chips) };
  if (profile.hands?.length !== 1 || !profile.buttons?.split) return profile;
  const { split, ...buttons } = profile.buttons;
  return { ...profile, buttons };
}

export async function save() {
  const files = h("div", { class: "column" });
  const write = async () => {
    if (!draft.profile.name) throw new Error("Give it a name.");
    const { file, texts } = await post("setup/save", { draft: { ...draft, profile: playable(draft.profile) }, cards: draft.cards });
    Object.assign(draft, { file, cards: [] });
    remember();
    put(files, row(h("a", { class: "button primary", href: `#/run/${encodeURIComponent(file)}` }, "Run it"), soft(`Or, in a terminal: rig run ${file}`)),
      Object.entries(texts).map(([name, text]) => panel(name, h("pre", {}, text))));
  };
  return [
    panel("Save", field("Name, for reports", input(draft.profile.name, setter(draft.profile, "name"), { maxlength: 200 })),
      extras(draft), row(button("Save", write, { class: "primary" }))),
    files,
  ];
}
