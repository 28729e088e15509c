// Lengths in the player's units. Numbers come from the server in inches, and sentences already worded.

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
  toInches: (length) => length,
  fromInches: (inches) => inches,
};

const CENTIMETRES = {
  grid: 10 / CM_PER_INCH,
  length: (inches) => `${+(inches * CM_PER_INCH).toFixed(1)}\u00a0cm`,
  roughly: (inches) => `${Math.max(1, Math.round(inches * CM_PER_INCH))}\u00a0cm`,
  toInches: (length) => length / CM_PER_INCH,
  fromInches: (inches) => inches * CM_PER_INCH,
};

export const unitsNamed = (name) => (name === "cm" ? CENTIMETRES : INCHES);
