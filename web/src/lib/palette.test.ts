import { describe, expect, test } from "vitest";
import base from "../styles/base.css?raw";
import { palette } from "./palette";

function luminance(colour: string): number {
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
    const value = parseInt(colour.slice(1 + 2 * index, 3 + 2 * index), 16) / 255;
    return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  }, 0);
}

function contrast(one: string, other: string): number {
  const shades = [luminance(one) + 0.05, luminance(other) + 0.05];
  return Math.max(...shades) / Math.min(...shades);
}

const tones = ["good", "bad", "warn", "info"];
const grounds = ["page", "surface", "sunken"];
const tints = tones.map((tone) => `${tone}-tint`);
const named = (prefix: string) => Object.keys(palette("light")).filter((name) => name.startsWith(prefix));
const rules: [least: number, fronts: string[], backs: string[]][] = [
  [4.5, ["ink", "muted", "accent", ...tones, ...named("code-")], [...grounds, ...tints]],
  [4.5, ["on-stone", "on-stone-muted", "gold"], ["stone", "stone-raised"]],
  [4.5, ["on-gold"], ["gold", "gold-bright"]],
  [3, ["edge", ...named("chart-")], grounds],
];

test("black on white is 21 to 1", () => expect(contrast("#000000", "#ffffff")).toBeCloseTo(21));

describe.each(["light", "dark"] as const)("the %s theme", (theme) => {
  const colours = palette(theme);
  test.each(rules)("keeps a contrast of %d for %j", (least, fronts, backs) => {
    for (const front of fronts)
      for (const back of backs)
        expect.soft(contrast(colours[front]!, colours[back]!), `${front} on ${back}`).toBeGreaterThanOrEqual(least);
  });
});

test("no other style sheet names a colour", () => {
  const sheets = import.meta.glob<string>(["../**/*.css", "!**/tokens.css"], {
    query: "?raw",
    import: "default",
    eager: true,
  });
  expect(Object.keys(sheets).length).toBeGreaterThan(5);
  for (const [name, text] of Object.entries(sheets)) expect(text, name).not.toMatch(/#[0-9a-f]{3,8}\b/i);
});

test("reduced motion stops every animation and transition", () => {
  const rule = base.slice(base.indexOf("prefers-reduced-motion: reduce"));
  expect(rule).toMatch(/\*,\s*::before,\s*::after \{\s*animation: none !important;\s*transition: none !important/);
});
