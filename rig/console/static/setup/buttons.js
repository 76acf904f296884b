// The profile's buttons, by hand.
import { poll, post } from "../api.js";
import { button, field, h, input, panel, put, row, select, soft, spaced, split, table } from "../dom.js";
import { Stage } from "../stage.js";
import { applyWay, connect, spec, way } from "./controls.js";
import { draft, needCamera, numbersSetter, numbersShown, remember, setter } from "./draft.js";

const OTHERS = ["chip", "bet_up", "bet_down", "add_credit", "cash_out", "help", "recall", "exit", "power", "link", "door"];
const USUAL_CHANNELS = 8;
const NEVER_TRIED = ["cash_out", "power"];
const named = () => (draft.profile.buttons ??= {});

async function press(channel) {
  try {
    await post("setup/press", { channel });
  } catch (error) {
    if (!error.message.includes("no actuator is connected")) throw error;
    await connect();
    await post("setup/press", { channel });
  }
}

/** The buttons that play a round, for the steps that need some played. */
export function remote(names) {
  const wired = Object.entries(named()).filter(([name, value]) => [...names, "chip"].includes(name) && spec(value).channel !== undefined);
  return way() === "channels" ? wired.map(([name, value]) => button(spaced(name), () => press(spec(value).channel))) : [];
}

/** A button may be given in short, as a bare channel or text. It is written out only when it is changed. */
const changing = (name, key, makeSetter = setter) => (value) => {
  named()[name] = spec(named()[name]);
  makeSetter(named()[name], key)(value);
};

function betStep(name) {
  const sign = { bet_up: "+", bet_down: "-" }[/^bet_(up|down)/.exec(name)?.[0]];
  const set = (amount) => changing(name, "changes_bet")(amount && sign + amount.replace(/^[+-]/, ""));
  return sign && field("By how much", input(String(spec(named()[name]).changes_bet ?? "").replace(/^[+-]/, ""), set, { placeholder: "0.25" }));
}

function channelRow(channel, home, redraw) {
  const buttons = named(), [name = "", ...also] = Object.keys(buttons).filter((name) => spec(buttons[name]).channel === channel);
  const rename = (wanted) => {
    const taken = spec(buttons[wanted] ?? {}).channel;
    if (taken !== undefined && taken !== channel) {
      redraw();
      throw new Error(`Channel ${taken} is ${spaced(wanted)} already. Rename that one first.`);
    }
    // A button's words say what the machine is waiting for, so they outlast its channel.
    const { channel: _, ...rest } = spec(buttons[name] ?? {}), key = wanted.startsWith("bet_") ? `${wanted}_${channel}` : wanted;
    if (rest.text || rest.picture) buttons[name] = rest;
    else delete buttons[name];
    if (wanted) buttons[key] = key in buttons ? { ...spec(buttons[key]), channel } : channel;
    remember();
    redraw();
  };
  const shown = /^bet_(up|down)/.exec(name)?.[0] ?? name;
  const names = [...new Set([...home.buttons, ...OTHERS, shown].filter(Boolean))];
  return h("tr", {},
    h("td", {}, button(`Press ${channel}`, () => press(channel), { disabled: NEVER_TRIED.includes(name) })),
    h("td", {}, select([["", "not used"], ...names.map((key) => [key, spaced(key)])], shown, rename, { "aria-label": `Channel ${channel}` }),
      also.length > 0 && soft(`Also ${also.map(spaced).join(" and ")}.`), name && betStep(name)));
}

const removal = (name, redraw) =>
  button("Remove", () => (delete named()[name], remember(), redraw()), { "aria-label": `Remove ${spaced(name)}` });

async function channels(home) {
  const node = h("div"), inUse = Object.values(named()).map((button) => spec(button).channel ?? 0);
  const device = await connect().catch(({ message }) => ({ channels: Math.max(USUAL_CHANNELS - 1, ...inUse) + 1, message }));
  const draw = () => put(node,
    h("div", { class: "scroll" }, table([], Array.from({ length: device.channels }, (_, channel) => channelRow(channel, home, draw)))),
    Object.keys(named()).filter((name) => spec(named()[name]).channel === undefined)
      .map((name) => row(soft(`${spaced(name)} has no channel.`), removal(name, draw))));
  return panel("Channels", device.message && h("div", { class: "check problem" }, device.message),
    soft("Press each channel, see what the machine does, and name it. One of them may be cash-out or power."), draw());
}

function onScreen(home) {
  const node = h("div");
  const line = (name) => {
    const { text, click } = spec(named()[name]);
    const setWords = (words) => changing(name, "text")(words.includes("|") ? words.split("|").map((part) => part.trim()) : words);
    return h("div", { class: "row" },
      field(`${spaced(name)}: its words`, input([text ?? []].flat().join(" | "), setWords)),
      field(`${spaced(name)}: its place`, input(numbersShown(click), changing(name, "click", numbersSetter), { placeholder: "x, y" })),
      removal(name, draw));
  };
  const draw = () => {
    const absent = [...home.buttons, "chip"].filter((name) => !(name in named()));
    const choice = select(absent.map((name) => [name, spaced(name)]), absent[0], () => {});
    const add = () => ((named()[choice.value] = {}), remember(), draw());
    return put(node, Object.keys(named()).map(line), absent.length > 0 && row(field("Another button", choice), button("Add", add)));
  };
  return panel("Buttons", soft("Give each its words, or a place to press. Part two wordings with |."), draw());
}

export async function buttons(home) {
  applyWay();
  await needCamera();
  const stage = new Stage("The straightened picture"), pointedAt = soft("Click on the picture to read off a place.");
  stage.onClick((place) => (pointedAt.textContent = `That place is ${place.join(", ")}.`));
  const list = way() === "channels" ? await channels(home) : onScreen(home);
  poll(stage.node, 200, () => stage.show("api/setup/screen.jpg"));
  return split(panel(null, stage.node, way() !== "channels" && pointedAt), list);
}
