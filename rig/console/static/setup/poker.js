// The boxes of a draw poker machine: a cabinet's, with five places for cards and a paytable instead of zones.
import { field, input } from "../dom.js";
import { setter } from "./draft.js";
import { cabinetModel, cardSizes, own } from "./regions.js";

const MOST_PANELS = 4;

/** A file may give a lone panel without a list round it. */
function panels(profile) {
  if (typeof profile.paytable?.[0] === "number") profile.paytable = [profile.paytable];
  return profile.paytable ?? [];
}

function regions(profile) {
  const { hand } = profile;
  return [
    hand && { name: "hand", kind: "hand", settings: hand, box: hand.box },
    hand?.held && own("held[1]", hand, "held", "lamp"),
    ...panels(profile).map((box, n) => ({ name: `paytable[${n + 1}]`, kind: "text", box, remove: () => profile.paytable.splice(n, 1) })),
  ].filter(Boolean);
}

function absent(profile) {
  const ways = {}, count = panels(profile).length;
  if (profile.hand && !profile.hand.held) ways["held[1]"] = (box) => (profile.hand.held = { box, text: "HELD" });
  if (count < MOST_PANELS) ways[`paytable[${count + 1}]`] = (box) => (profile.paytable ??= []).push(box);
  return ways;
}

function skeleton([width, height]) {
  const box = (...shares) => shares.map((share, n) => Math.round(share * (n % 2 ? height : width)));
  return {
    screen: { size: [width, height], card: [Math.round(0.16 * width), Math.round(0.224 * width)] },
    paytable: [box(0.02, 0.02, 0.96, 0.33)], hand: { box: box(0.04, 0.48, 0.92, 0.32), pitch: Math.round(0.185 * width) },
    meters: { credit: { box: box(0.7, 0.82, 0.2, 0.07) } },
  };
}

function settingsOf({ kind, settings }, profile) {
  if (kind === "lamp" && settings.text) return field("Its words", input(settings.text, (text) => text && setter(settings, "text")(text)));
  if (kind !== "hand") return null;
  return cardSizes(settings, profile);
}

export function pokerModel(profile, home) {
  const cabinet = cabinetModel(profile, home);
  const absentOfAnyCabinet = () => Object.fromEntries(Object.entries(cabinet.absent()).filter(([name]) => !name.startsWith("hands[")));
  return {
    regions: () => [...regions(profile), ...cabinet.regions()],
    absent: () => ({ ...absent(profile), ...absentOfAnyCabinet() }),
    settingsOf: (region) => settingsOf(region, profile) ?? cabinet.settingsOf(region),
    skeleton,
  };
}
