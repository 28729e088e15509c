// @ts-check
// The phone's back camera, and pictures from it that keep their way up however the screen turns.

const STIR_PX = 96;
// Grey levels, in a thumbnail that averages the noise away.
const STIR = 18;
// The picture turns a moment before or after the screen says that it has.
const TURNING_MS = 700;

/** Degrees by which the phone is turned anticlockwise. Old iPhones have only the first. */
const screenAngle = () => ((window.orientation ?? screen.orientation?.angle ?? 0) + 360) % 360;

export class Camera {
  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.video = video;
    /** @type {MediaStreamTrack | undefined} */
    this.track = undefined;
    this.picture = document.createElement("canvas");
    this.small = document.createElement("canvas");
    this.before = new Uint8ClampedArray();
    this.angle = screenAngle();
    this.turnedAt = 0;
    this.holdsFocus = false;
  }

  /** A call, or another app, takes the camera away. */
  get isOpen() {
    return this.track?.readyState === "live" && !this.track.muted;
  }

  async open() {
    this.close();
    // `advanced` constraints would give 640×480.
    const video = { facingMode: { ideal: "environment" }, width: { ideal: 3840 }, height: { ideal: 2160 } };
    const stream = await navigator.mediaDevices.getUserMedia({ video });
    [this.track] = stream.getVideoTracks();
    this.video.srcObject = stream;
    await this.video.play();
  }

  close() {
    this.track?.stop();
    this.holdsFocus = false;
  }

  get canHoldFocus() {
    const can = /** @type {{ focusMode?: string[] } | undefined} */ (this.track?.getCapabilities?.());
    return Boolean(can?.focusMode?.includes("manual"));
  }

  /** @param {boolean} held */
  async holdFocus(held) {
    this.holdsFocus = held;
    const { focusDistance } = /** @type {{ focusDistance?: number }} */ (this.track?.getSettings() ?? {});
    const focus = held ? { focusMode: "manual", focusDistance } : { focusMode: "continuous" };
    const advanced = /** @type {MediaTrackConstraintSet[]} */ (/** @type {unknown} */ ([focus]));
    await this.track?.applyConstraints({ advanced }).catch(() => {});
  }

  /** Whether there is a picture to be had. Laid flat, a phone turns its screen at the least tremor. */
  isSteady() {
    if (screenAngle() !== this.angle) [this.angle, this.turnedAt] = [screenAngle(), Date.now()];
    if (this.video.paused) this.video.play().catch(() => {});
    return this.video.videoWidth > 0 && Date.now() - this.turnedAt > TURNING_MS;
  }

  /**
   * The browser turns the video with the screen. This turns it back, to lie lengthways as the sensor does.
   * @param {HTMLCanvasElement} canvas
   * @param {number} [longSide]
   */
  draw(canvas, longSide) {
    const { videoWidth: width, videoHeight: height } = this.video;
    const lengthways = width >= height === (this.angle % 180 === 0) ? 0 : 90;
    const zoom = longSide ? longSide / Math.max(width, height) : 1;
    canvas.width = Math.max(width, height) * zoom;
    canvas.height = Math.min(width, height) * zoom;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.imageSmoothingQuality = "high";
    pen.translate(canvas.width / 2, canvas.height / 2);
    pen.rotate(((this.angle - lengthways) * Math.PI) / 180);
    pen.drawImage(this.video, (-width * zoom) / 2, (-height * zoom) / 2, width * zoom, height * zoom);
    return pen;
  }

  /** Since it was last asked. */
  hasStirred() {
    const { data } = this.draw(this.small, STIR_PX).getImageData(0, 0, this.small.width, this.small.height);
    const stirred = data.some((level, n) => n % 4 === 1 && !(Math.abs(level - this.before[n]) <= STIR));
    this.before = data;
    return stirred;
  }

  /** @returns {Promise<Blob | null>} */
  jpeg() {
    this.draw(this.picture);
    return new Promise((done) => this.picture.toBlob(done, "image/jpeg", 0.85));
  }
}
