// @ts-check
// Lengths as people type them: 48, 48", 4 ft, 3'6", 44½, 120cm, 1,2 m.

/** Inches in each unit. A tablet's keyboard curls its quotes. @type {[RegExp, number][]} */
const UNITS = [
  [/^(["″”“]|''|’’|in|ins|inch|inches)$/, 1],
  [/^(['′’‘]|ft|foot|feet)$/, 12],
  [/^(mm|millimet(re|er)s?)$/, 1 / 25.4],
  [/^(cm|centimet(re|er)s?)$/, 1 / 2.54],
  [/^(m|met(re|er)s?)$/, 100 / 2.54],
];
const PART = /(?:(\d+)\/(\d+)|(\d+(?:[.,]\d*)?|[.,]\d+)(?:[ -]+(\d+)\/(\d+))?)\s*([^\d\s.,-]*)\.?\s*/gy;

/**
 * NaN for anything that is not a length.
 * @param {string} text
 * @param {number} usual the inches in the unit that a bare number has
 */
export function inchesIn(text, usual) {
  const plain = text
    .toLowerCase()
    .replace(/[¼-¾⅛-⅞]/g, (fraction) => ` ${fraction.normalize("NFKD").replace("⁄", "/")}`)
    .trim();
  const parts = [...plain.matchAll(PART)];
  if (!plain || parts.map(([all]) => all).join("") !== plain) return NaN;
  const amounts = parts.map(([, over, under, whole = "0", andOver, andUnder, unit]) => ({
    number: Number(whole.replace(",", ".")) + Number(over ?? andOver ?? 0) / Number(under ?? andUnder ?? 1),
    inches: unit ? (UNITS.find(([words]) => words.test(unit))?.[1] ?? NaN) : undefined,
  }));
  const [first, second, ...more] = amounts;
  if (!second) return first.number * (first.inches ?? usual);
  // Only feet are followed by anything, and that is inches.
  return first.inches === 12 && (second.inches ?? 1) === 1 && !more.length ? first.number * 12 + second.number : NaN;
}
