// Numbers and keys in the players' words.

export const MM_PER_INCH = 25.4;

export const rounded = (number, places = 1) => Number(number.toFixed(places));
export const count = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;
export const spoken = (slug) =>
  slug.replace(/[-_]/g, " ").replace(/^(saw|hsw|ugl)$|^./g, (start) => start.toUpperCase());
export const tableSize = ({ width, depth }, units) =>
  `${rounded(units.fromInches(width))} × ${units.length(depth)}`;
export const sidesOf = (scenario) => [...new Set(scenario.pieces.map((piece) => piece.side))];
export const taggingOf = (piece) => (piece.aruco !== null ? "aruco" : piece.qr !== null ? "qr" : "none");
export const isTagged = (piece) => taggingOf(piece) !== "none";

export const TAGGINGS = [
  ["aruco", "Tag"],
  ["qr", "QR code"],
  ["none", "No tag"],
];

/** Takes a decimal comma. NaN for anything that is not a number. */
export const numberIn = (text) => (text.trim() ? Number(text.replace(",", ".")) : NaN);
