// @ts-check
// Inviting a phone to be the camera.
import { OtherAddresses } from "../shared/addresses.js";
import { post } from "../shared/api.js";
import { html, useEffect, useState } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { Patient } from "./fields.js";

/** @typedef {{ ways: { address: string, link: string, qr: string }[], reachable: boolean }} Invitation */

const UNREACHABLE = "No phone can reach this computer. Join it to the Wi-Fi, and leave out --host.";

/** @param {{ beside: boolean, inUse: string[] }} props */
export function PhoneCard({ beside, inUse }) {
  const { attempt } = useBench();
  const [invitation, setInvitation] = useState(/** @type {Invitation | null} */ (null));
  const [way, setWay] = useState(0);
  // It has served once a phone has joined, and is for one choice of what becomes of the other cameras.
  useEffect(() => setInvitation(null), [inUse.join(), beside]);
  const invite = () => attempt(() => post("/api/setup/phone", { beside })).then(setInvitation);
  return html`
    <div class="card stack">
      <h2>A phone</h2>
      ${
        invitation
          ? html`<ol class="phone-steps">
                <li>Scan this with the phone, on the same Wi-Fi.</li>
                <li>
                  It will warn that the connection is not private, because this computer made its own
                  certificate. Tap <b>Advanced</b> and <b>Proceed</b>, or on an iPhone <b>Show Details</b> and
                  <b> visit this website</b>.
                </li>
                <li>Allow the camera.</li>
              </ol>
              <a class="phone-code" href=${invitation.ways[way].link} target="_blank">
                <img src=${invitation.ways[way].qr} alt="A QR code that makes a phone the camera" />
              </a>
              ${!invitation.reachable && html`<p class="note warning">${UNREACHABLE}</p>`}
              <${OtherAddresses} ways=${invitation.ways} chosen=${way} onChoose=${setWay} />`
          : html`<p class="muted">Any phone will do, with nothing to install.</p>
              <${Patient} onClick=${invite}>Use a phone<//>`
      }
    </div>
  `;
}
