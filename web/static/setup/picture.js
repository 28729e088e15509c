// The camera's picture, with drawings over it in the camera's own pixels.
import { html, useEffect, useState } from "../shared/ui.js";
import { upload, url, useBench, useRepeat } from "./bench.js";
import { FileButton } from "./fields.js";

/** An address for a picture that has wholly arrived, so that the old one shows until then. */
export async function fetchPicture(path) {
  const reply = await fetch(url(path));
  if (!reply.ok) throw new Error("There is no picture yet.");
  return URL.createObjectURL(await reply.blob());
}

export function useReleased(address) {
  useEffect(() => () => address && URL.revokeObjectURL(address), [address]);
}

/** Where a pointer is, in the units of an SVG element. */
export function pointIn(svg, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x, y];
}

export const pointList = (points) => points.map((point) => point.join(",")).join(" ");

/** `loupe` is a pixel to show enlarged. It lies over the middle, where no corner of the table is. */
export function Picture({ look, loupe, children, ...rest }) {
  const [address, setAddress] = useState(null);
  useReleased(address);
  const [width, height] = look.size;
  useRepeat(async () => setAddress(await fetchPicture("picture.jpg")), look.still ? 3000 : 300, [
    look.still && look.seconds,
  ]);
  return html`
    <div class="picture" style=${{ aspectRatio: `${width} / ${height}` }}>
      ${address && html`<img src=${address} alt="What the camera sees" />`}
      <svg viewBox=${`-0.5 -0.5 ${width} ${height}`} ...${rest}>${children}</svg>
      ${loupe && html`<${Loupe} address=${address} at=${loupe} size=${look.size} />`}
    </div>
  `;
}

function Loupe({ address, at: [x, y], size: [width, height] }) {
  const reach = Math.max(width, height) / 40;
  return html`
    <svg class="loupe" viewBox=${`${x - reach} ${y - reach} ${2 * reach} ${2 * reach}`} aria-hidden="true">
      <image href=${address} x="-0.5" y="-0.5" width=${width} height=${height} />
      <path class="tapped" d=${`M${x - reach},${y}h${2 * reach}M${x},${y - reach}v${2 * reach}`} />
    </svg>
  `;
}

export function PhotoButton({ onTaken, kind, children = "Take a photo" }) {
  const { attempt } = useBench();
  const send = (file) => attempt(() => upload("photo", file)).then(onTaken);
  // A file input, as a page may use the camera itself only over HTTPS.
  return html`<${FileButton} kind=${kind} accept="image/*" capture="environment" onFile=${send}
    >${children}<//
  >`;
}
