// The bench and the profile in the making. The console keeps them as they are typed, and writes their files only when they are saved.
import { get, post } from "../api.js";
import { notice } from "../dom.js";

export const draft = {};
let key = null, lastKept = "", isStale = false, sending = Promise.resolve();

// The browser holds each change until the console has it, so a reload or a restart in between loses nothing.
const unsent = (key) => `unsent set-up ${key}`;

async function send(key) {
  const text = localStorage.getItem(unsent(key));
  if (!text) return;
  await post(`setups/${key}`, JSON.parse(text));
  if (localStorage.getItem(unsent(key)) === text) localStorage.removeItem(unsent(key));
}

function sendInTurn(key) {
  sending = sending.then(() => send(key)).catch((error) => notice(error.message));
}

const allSent = () => sending;

/** The next visit fetches the draft again, since another device may work on it meanwhile. */
export async function putAway() {
  await allSent();
  isStale = true;
}

export function remember() {
  const text = JSON.stringify(draft);
  if (text === lastKept) return;
  lastKept = text;
  localStorage.setItem(unsent(key), text);
  sendInTurn(key);
}

export async function load(wanted) {
  if (wanted === key && !isStale) return;
  sendInTurn(wanted);
  await allSent();
  const stored = await get(`setups/${encodeURIComponent(wanted)}`);
  for (const part of Object.keys(draft)) delete draft[part];
  Object.assign(draft, stored);
  key = wanted;
  isStale = false;
  lastKept = JSON.stringify(draft);
}

export async function discard(unwanted) {
  await allSent();
  await post(`setups/${unwanted}/discard`);
}

export const address = (step, of = key) => `#/setup/${of}/${step}`;

/** `what` is a `kind` of station to begin, or a bench `file` to edit. */
export async function open(what) {
  await allSent();
  location.hash = address("camera", (await post("setups", what)).key);
}

export const POKER = "draw-poker";
export const isPoker = () => draft.profile.rules?.base === POKER;

/** The straightened picture's size, once there is a layout. */
export const laidOut = () => (draft.profile.screen ?? draft.profile.table)?.size;

function cameraOwner() {
  const { source, region, display } = draft.bench.camera;
  return JSON.stringify([key, source, region, display]);
}

export async function openCamera() {
  const table = draft.kind === "table", camera = { ...(table && { corners: "full" }), ...draft.bench.camera };
  await post("setup/camera", { camera, table, size: laidOut(), file: draft.file, owner: cameraOwner() });
}

/** A run, another set-up or a restart of the console closes this one's camera. */
export async function needCamera() {
  if (!draft.bench.camera.source) throw new Error("Choose a camera first.");
  const view = await get("setup/view").catch(() => null);
  if (view?.owner !== cameraOwner() || view.error) await openCamera();
}

/** A setter that drops what is left empty, so that the file holds only what was chosen. */
export const setter = (holder, key, convert = (value) => value) => (value) => {
  if (value === "") delete holder[key];
  else holder[key] = convert(value);
  remember();
};

/** As `setter`, for a list of numbers. What is not one yet is kept as it was typed. */
export const numbersSetter = (holder, key) => setter(holder, key, (text) => {
  const isList = /^\s*-?\d+([\s,;]+-?\d+)*\s*$/.test(text);
  return isList ? text.match(/-?\d+/g).map(Number) : text;
});
export const numbersShown = (value) => (Array.isArray(value) ? value.join(", ") : value);
