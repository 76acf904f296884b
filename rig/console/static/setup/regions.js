// The boxes of a cabinet's profile, under the names that the rig gives them.
import { field, input, row, select } from "../dom.js";
import { numbersSetter, numbersShown, remember, setter } from "./draft.js";

export const own = (name, holder, key, kind) => ({ name, kind, settings: holder[key], box: holder[key].box, remove: () => delete holder[key] });
const bare = (name, holder, key) => ({ name, kind: "text", box: holder[key], remove: () => delete holder[key] });
const zones = (profile) => [["dealer", profile.dealer], ...(profile.hands ?? []).map((zone, n) => [`hands[${n + 1}]`, zone])].filter(([, zone]) => zone);

function regions(profile) {
  const hands = zones(profile).flatMap(([name, zone], n) => [
    { name, kind: "zone", settings: zone, box: zone.box, remove: n > 0 && profile.hands.length > 1 && (() => profile.hands.splice(n - 1, 1)) },
    ...["total", "label"].filter((part) => zone[part]).map((part) => bare(`${name}.${part}`, zone, part)),
    ...(zone.marker ? [own(`${name}.marker`, zone, "marker", "lamp")] : []),
  ]);
  const listed = (group, kind) => Object.keys(profile[group] ?? {}).map((key) => own(`${group}.${key}`, profile[group], key, kind));
  const within = (group, key, suffix) => Object.entries(profile[group] ?? {})
    .filter(([, holder]) => holder[key]).map(([name, holder]) => bare(`${group}.${name}${suffix}`, holder, key));
  const others = [...within("meters", "betting_box", ".betting_box"), ...within("buttons", "box", "")];
  return [...hands, ...listed("meters", "meter"), ...others, ...(profile.banner ? [bare("banner", profile, "banner")] : []), ...listed("options", "lamp")];
}

/** What could still be added, each as a function of its first box. */
function absent(profile, home) {
  const lamp = (box) => ({ box, lit: "#ffffff", unlit: "#404040" }), ways = { banner: (box) => (profile.banner = box) };
  ways[`hands[${(profile.hands?.length ?? 0) + 1}]`] = (box) => (profile.hands ??= []).push({ box });
  for (const [name, zone] of zones(profile)) {
    for (const part of ["total", "label"]) ways[`${name}.${part}`] = (box) => (delete zone[`moving_${part}`], (zone[part] = box));
    if (name !== "dealer") ways[`${name}.marker`] = (box) => (zone.marker = lamp(box));
  }
  for (const key of ["credit", "bet", "win"]) ways[`meters.${key}`] = (box) => ((profile.meters ??= {})[key] = { box });
  for (const key of home.options) ways[`options.${key}`] = (box) => ((profile.options ??= {})[key] = lamp(box));
  for (const { name } of regions(profile)) delete ways[name];
  return ways;
}

/** Two zones and a credit meter, for a machine on which nothing can be proposed. */
function skeleton([width, height]) {
  const box = (...shares) => shares.map((share, n) => Math.round(share * (n % 2 ? height : width)));
  return {
    screen: { size: [width, height], card: [Math.round(height / 7), Math.round(height / 5)] },
    dealer: { box: box(0.25, 0.05, 0.5, 0.27) }, hands: [{ box: box(0.25, 0.42, 0.5, 0.27) }],
    meters: { credit: { box: box(0.7, 0.82, 0.2, 0.07) } },
  };
}

/** It follows its hand, so it has no place of its own to be drawn in. */
function moving(part, zone) {
  const own = zone[`moving_${part}`];
  return field(`Its ${part}, from the ${own.follows} card: left, top, width, height`, input(numbersShown(own.box), numbersSetter(own, "box")));
}

export function cardSizes(settings, profile) {
  const card = (title, n) => field(title, input(profile.screen.card[n], (value) => ((profile.screen.card[n] = Number(value)), remember()), { type: "number" }));
  return row(field("Card to card", input(settings.pitch, setter(settings, "pitch", Number), { type: "number" })), card("Card width", 0), card("Card height", 1));
}

function settingsOf({ kind, settings }, profile) {
  const choice = (title, key, choices) => field(title, select(choices, settings[key] ?? choices[0], setter(settings, key)));
  const flag = (title, key) => field(title, select([["", "no"], ["yes", "yes"]], settings[key] ? "yes" : "", setter(settings, key, Boolean)));
  if (kind === "zone") {
    return [
      cardSizes(settings, profile),
      row(choice("Later cards lie", "direction", ["right", "left", "down", "up"]), choice("Used", "when", ["always", "unsplit", "split"])),
      settings.wraps ? flag("A long hand goes on in a second line", "wraps") : [],
      ["total", "label"].filter((part) => settings[`moving_${part}`]).map((part) => moving(part, settings)),
    ];
  }
  if (kind === "meter") {
    return row(flag("Blank means zero", "blank_is_zero"), flag("Keeps the last win", "keeps_last"));
  }
  if (kind !== "lamp" || settings.text) return null;
  return row(["lit", "unlit"].map((key) => field(`Colour ${key}`, input(settings[key], setter(settings, key), { type: "color" }))),
    choice("Goes by", "sample", ["median", "darkest", "brightest"]));
}

export const cabinetModel = (profile, home) => ({
  regions: () => regions(profile), absent: () => absent(profile, home), settingsOf: (region) => settingsOf(region, profile), skeleton,
});
