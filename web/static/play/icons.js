import { html } from "../shared/ui.js";

// Strokes on a 24-unit square.
const ICONS = {
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  ruler: "M3 16 16 3l5 5L8 21zM7 12l2 2M10 9l2 2M13 6l2 2",
  eye: "M2 12q4-7 10-7t10 7q-4 7-10 7T2 12zM9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
  search: "M4 10a6 6 0 1 0 12 0 6 6 0 1 0-12 0M14.5 14.5 21 21",
  roster: "M6 8a3 3 0 1 0 6 0 3 3 0 1 0-6 0M3 20a6 6 0 0 1 12 0M16 5a3 3 0 0 1 0 6M18 15q3 1.5 3 5",
  log: "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3",
  menu: "M4 6h16M4 12h16M4 18h16",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM8.5 13a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0",
  close: "M6 6l12 12M18 6 6 18",
  swap: "M7 4 3 8l4 4M3 8h14M17 12l4 4-4 4M21 16H7",
  back: "M15 5l-7 7 7 7",
  on: "M9 5l7 7-7 7",
  play: "M7 4v16l13-8z",
  pause: "M8 5v14M16 5v14",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  erase: "M9 5h12v14H9l-6-7zM12 9l6 6M18 9l-6 6",
};

export const Icon = ({ name }) => html`
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>
`;

export const IconButton = ({ icon, label, ...rest }) => html`
  <button class="quiet icon-button" aria-label=${label} title=${label} ...${rest}>
    <${Icon} name=${icon} />
  </button>
`;
