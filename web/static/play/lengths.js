// Lengths in the player's units. The server speaks in inches, always as a decimal followed by ″.

const CM_PER_INCH = 2.54;
const QUARTERS = ["", "¼", "½", "¾"];

const INCHES = {
  grid: 6, // inches between the lines on the mat
  length: (inches) => `${+inches.toFixed(inches < 1 ? 2 : 1)}″`,
  /** As near as a hand can place a miniature. */
  roughly(inches) {
    const quarters = Math.max(1, Math.round(inches * 4));
    return `${Math.floor(quarters / 4) || ""}${QUARTERS[quarters % 4]}″`;
  },
  say: (text) => text,
  toInches: (length) => length,
  fromInches: (inches) => inches,
};

const CENTIMETRES = {
  grid: 10 / CM_PER_INCH,
  length: (inches) => `${+(inches * CM_PER_INCH).toFixed(1)}\u00a0cm`,
  roughly: (inches) => `${Math.max(1, Math.round(inches * CM_PER_INCH))}\u00a0cm`,
  /** `exact` is the range that a verdict opens with. Rounded twice, it would differ from the one on show. */
  say: (text, exact) =>
    text.replace(/(\d+(?:\.\d+)?)″/g, (_, inches, at) =>
      CENTIMETRES.length(at === 0 && Math.abs(exact - inches) <= 0.05 ? exact : Number(inches)),
    ),
  toInches: (length) => length / CM_PER_INCH,
  fromInches: (inches) => inches * CM_PER_INCH,
};

export const unitsNamed = (name) => (name === "cm" ? CENTIMETRES : INCHES);
