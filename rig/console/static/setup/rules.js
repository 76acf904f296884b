import { field, h, input, panel, put, row, select, soft } from "../dom.js";
import { POKER, draft, isPoker, remember, setter } from "./draft.js";

const GAMES = [
  ["sd-blackjack", "South Dakota video blackjack"],
  ["surrender-deluxe", "Blackjack 21 Surrender Deluxe"],
  ["blackjack", "Blackjack that claims no rule text"],
  [POKER, "Video draw poker"],
];
const UNDECLARED = "whatever it does";

/** A setting that stays open unless it is answered. */
function offer({ key, question, default: usual, choices }) {
  const { rules } = draft.profile, set = setter(rules, key);
  if (typeof usual === "boolean") {
    const answers = { "": "", yes: true, no: false }, value = Object.keys(answers).find((word) => answers[word] === rules[key]) ?? "";
    return field(question, select([["", UNDECLARED], "yes", "no"], value, (word) => set(answers[word])));
  }
  if (choices.length) return field(question, select([["", UNDECLARED], ...choices], rules[key] ?? "", set));
  return field(question, input(rules[key], setter(rules, key, Number), { type: "number", placeholder: UNDECLARED }));
}

function ask(setting) {
  if (setting.may_be_undeclared) return offer(setting);
  const { key, question, default: usual, choices } = setting;
  const { rules } = draft.profile, value = rules[key] ?? usual;
  // Only Surrender Deluxe's text says what a natural pays.
  const required = key === "natural_pays" && rules.base !== "surrender-deluxe";
  const set = (answer) => setter(rules, key)(answer === usual && !required ? "" : answer);
  if (typeof usual === "boolean") return field(question, select(["yes", "no"], value ? "yes" : "no", (answer) => set(answer === "yes")));
  if (choices.length) return field(question, select(choices, value, set));
  if (typeof usual === "number") return field(question, input(value, (answer) => set(answer && Number(answer)), { type: "number" }));
  return field(question, input(required ? rules[key] : value, set, { placeholder: required && "see the help screen: 1:1, 6:5, 3:2" }));
}

function pokerQuestions(home) {
  const { rules } = draft.profile, tables = home.poker.paytables.map((name) => [name, name.replaceAll("-", " ")]);
  const flag = (question, key) => field(question, select([["", "no"], "yes"], rules[key] ? "yes" : "", setter(rules, key, Boolean)));
  return h("div", { class: "tiles" },
    field("Which paytable is declared?", select([["", "none: go by the one on the screen"], ...tables], rules.paytable ?? "", setter(rules, "paytable"))),
    field("What is one coin worth?", input(rules.denomination, setter(rules, "denomination"), { placeholder: "as the meters show" })),
    flag("Must a deal that already wins be announced?", "announces_dealt_win"),
    flag("Must the amount won be shown?", "shows_win_amount"));
}

export async function rules(home) {
  const { profile } = draft, questions = h("div");
  const asked = (wanted) => home.games[profile.rules.base].filter(wanted).map(ask);
  const group = (title, note, open) => h("details", {}, h("summary", {}, title), soft(note),
    h("div", { class: "tiles" }, asked((question) => question.open === open && question.key !== "natural_pays")));
  const blackjackQuestions = () => [
    asked(({ key }) => key === "natural_pays"),
    group("What the text leaves open", "The answers shown are assumed. A machine that differs fails against its profile, not against the text.", true),
    group("What the text settles", "Change these only for a machine that is meant to play other rules.", false),
  ];
  const draw = () => put(questions, isPoker() ? pokerQuestions(home) : blackjackQuestions());
  const choose = (base) => {
    // Each game keeps its own answers, so that a look at another loses none.
    draft.answers = { ...draft.answers, [profile.rules.base]: profile.rules };
    profile.rules = structuredClone(draft.answers[base] ?? { base });
    remember();
    draw();
  };
  return panel("Rules", soft("The rig learns a machine's habits, but never what it ought to pay."),
    field("The game", select(GAMES, profile.rules.base, choose)), draw());
}
