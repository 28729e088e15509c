// The browser's own speech and audio. Nothing is downloaded.

const FRACTIONS = { "¼": "a quarter", "½": "a half", "¾": "three quarters" };
let audio;

function spoken(text) {
  return text
    .replace(/(\d+)([¼½¾])″/g, (_, whole, part) => `${whole} and ${FRACTIONS[part]} inches`)
    .replace(/½″/g, "half an inch")
    .replace(/([¼¾])″/g, (_, part) => `${FRACTIONS[part]} of an inch`)
    .replace(/(^|[^\d.])1″/g, "$11 inch")
    .replace(/″/g, " inches")
    .replace(/\u00a0cm/g, " centimetres")
    .replace(/°/g, " degrees")
    .replace(/([a-z])-(\d)/gi, "$1 $2");
}

export function speak(text) {
  if (!window.speechSynthesis) return;
  const words = new SpeechSynthesisUtterance(spoken(text));
  words.lang = "en";
  // A remote voice would send the words to its maker, and is silent with no internet.
  const voice = speechSynthesis.getVoices().find((each) => each.localService && each.lang.startsWith("en"));
  if (voice) words.voice = voice;
  speechSynthesis.cancel();
  speechSynthesis.speak(words);
}

/** Browsers allow sound only once the page has been touched. */
export function allowSound() {
  const Audio = window.AudioContext ?? window.webkitAudioContext;
  audio = audio ?? (Audio && new Audio());
  audio?.resume();
}

/** `notes` are [seconds from now, hertz], with a glide between each two. */
function sound(type, loudness, notes) {
  if (!audio) return;
  const [tone, volume, now] = [audio.createOscillator(), audio.createGain(), audio.currentTime];
  const end = now + notes[notes.length - 1][0];
  tone.type = type;
  tone.frequency.setValueAtTime(notes[0][1], now);
  for (const [time, pitch] of notes) tone.frequency.linearRampToValueAtTime(pitch, now + time);
  volume.gain.setValueAtTime(loudness, end - 0.1);
  volume.gain.value = loudness;
  volume.gain.linearRampToValueAtTime(0, end);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(end);
}

export const siren = () =>
  sound(
    "sawtooth",
    0.15,
    [0, 1, 2, 3, 4, 5, 6].map((n) => [n * 0.4, n % 2 ? 880 : 440]),
  );
export const tick = () =>
  sound("sine", 0.2, [
    [0, 880],
    [0.06, 1320],
    [0.18, 1320],
  ]);
