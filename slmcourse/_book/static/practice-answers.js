// Reading what a reader has typed into a practice problem, and judging it.
"use strict";

const practiceAnswers = (() => {
  class Unreadable extends Error {}

  const HOW = "That cannot be read as one number. Type it like -2/3 or -0.667.";
  const TWO_WAYS = "That can be read in two ways. Please add brackets.";
  const FUNCTIONS = { sqrt: Math.sqrt, "√": Math.sqrt, ln: Math.log, log: Math.log, exp: Math.exp };
  const CONSTANTS = { e: Math.E, pi: Math.PI, π: Math.PI };
  const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|sqrt|ln|log|exp|pi|\S/g;
  const LONGEST = 100;
  const ROUNDING = 1e-9;

  /** The same in one spelling. `isLarge` lets 1,024 be a thousand and more, and not a decimal. */
  function respelled(typed, isLarge) {
    const text = typed
      .replace(/[¼-¾⅐-⅞]/g, " $&") // or 1½ would become 11/2
      .replace(/[⁻⁰¹²³⁴-⁹]+(?![⁰¹²³⁴-⁹]*⁄)/g, "^$&")
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\p{Cf}/gu, "")
      .replace(/^.*[=≈]/, "")
      .replace(/[−‐-―]/g, "-")
      .replace(/[⁄∕÷]/g, "/")
      .replace(/[×·⋅]/g, "*")
      .replaceAll("**", "^")
      .trim()
      .replace(/(?<=[\d)])\.$/, "");
    if (isLarge && /^[-+]?[1-9]\d{0,2}([, '’]\d{3})+$/.test(text)) return text.replace(/[, '’]/g, "");
    if (/,(?!\d)/.test(text)) throw new Unreadable(HOW);
    return text
      .replaceAll(",", ".")
      .replace(/^([-+]?) *(\d+) +(\d+) *\/ *(\d+)$/, (all, sign, whole, top, bottom) =>
        Number(top) < Number(bottom) ? `${sign}(${whole}+${top}/${bottom})` : all,
      );
  }

  function evaluate(text) {
    const tokens = text.match(TOKEN) ?? [];
    const took = (...signs) => signs.includes(tokens[0]) && tokens.shift();
    const isNamed = (token) => token in FUNCTIONS || token in CONSTANTS;

    function sum() {
      let value = product();
      for (let sign; (sign = took("+", "-")); ) value += sign === "+" ? product() : -product();
      return value;
    }
    function product() {
      let value = signed();
      for (let sign, before; ; before = sign) {
        sign = took("*", "/");
        if (!sign && tokens[0] !== "(" && !isNamed(tokens[0])) return value;
        if (!sign && before === "/") throw new Unreadable(TWO_WAYS); // 1/2e
        value = sign === "/" ? value / signed() : value * signed();
      }
    }
    function signed() {
      const sign = took("+", "-");
      if (sign) return sign === "+" ? signed() : -signed();
      const base = atom();
      return took("^") ? base ** signed() : base;
    }
    function atom() {
      const token = tokens.shift();
      if (token === "(") {
        const value = sum();
        if (took(")")) return value;
      } else if (token in FUNCTIONS) {
        const isBare = tokens[0] !== "(" && FUNCTIONS[token] !== Math.sqrt;
        if (isBare && ["/", "^"].includes(tokens[1])) throw new Unreadable(TWO_WAYS); // ln 3/2
        if (token === "log" && /^\d/.test(tokens[0]) && tokens[1] === "(") throw new Unreadable(HOW);
        return FUNCTIONS[token](atom());
      } else if (token in CONSTANTS) return CONSTANTS[token];
      else if (/\d/.test(token)) return Number(token);
      throw new Unreadable(HOW);
    }

    const value = sum();
    if (tokens.length) throw new Unreadable(HOW);
    if (!Number.isFinite(value)) throw new Unreadable("That has no finite value.");
    return value;
  }

  /** Gives `{ value, text }`, or `{ unreadable }` with a message. */
  function read(typed, isLarge = false) {
    if (!typed.trim()) return { unreadable: "Type a number into each box first." };
    if (typed.length > LONGEST) return { unreadable: HOW };
    try {
      const text = respelled(typed, isLarge);
      return { value: evaluate(text), text };
    } catch (error) {
      if (error instanceof Unreadable) return { unreadable: error.message };
      throw error;
    }
  }

  /** The `kind` is right, slip, wrong, or one that is not marked: unreadable or rough. */
  function judge(part, typed) {
    const given = typed.map((text, i) => read(text, Math.abs(part.answer[i]) >= 1000));
    const box = given.findIndex((entry) => entry.unreadable);
    if (box >= 0) return { kind: "unreadable", box, message: given[box].unreadable };

    const within = (i, answer, distance) => Math.abs(given[i].value - answer[i]) <= distance + ROUNDING;
    // The tolerance is for rounding: 1/35 does not pass for 1/36.
    const mustBeExact = (i) => part.exact[i] && /^[-+\d/() ]+$/.test(given[i].text);
    const right = given.map((_, i) => within(i, part.answer, mustBeExact(i) ? 0 : part.tolerance));
    if (right.every(Boolean)) return { kind: "right" };

    const slip = part.slips.find(({ answer }) => given.every((_, i) => within(i, answer, part.tolerance)));
    if (slip) return { kind: "slip", why: slip.why };

    const isRough = (i) => /^[-+]?\d*\.\d\d$/.test(given[i].text) && within(i, part.answer, 0.0099);
    if (right.every((isRight, i) => isRight || isRough(i))) return { kind: "rough" };
    return { kind: "wrong", values: given.map(({ value }) => value), right: right.filter(Boolean).length };
  }

  return { read, judge };
})();
