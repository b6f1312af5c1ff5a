// Plays the samples that the host makes.

import { copyOf } from "bridge.js";

const DELAY = 0.08;

/** @type {{ context: AudioContext, mixer: GainNode, volume: GainNode } | undefined} */
let speakers;
let playedTo = 0;

function opened(/** @type {number} */ sampleRate) {
  if (speakers) return speakers;
  const context = new AudioContext({ sampleRate });
  speakers = { context, mixer: context.createGain(), volume: context.createGain() };
  speakers.mixer.connect(speakers.volume).connect(context.destination);
  return speakers;
}

/** @type {(bytes: import("bridge.js").Bytes, rate: number, gain: number) => void} */
export const play = (bytes, rate, gain) => {
  const { context, mixer, volume } = opened(rate);
  if (context.state !== "running" || playedTo > context.currentTime + 4 * DELAY) return;
  volume.gain.value = gain;
  const samples = new Int16Array(copyOf(bytes).buffer);
  const buffer = context.createBuffer(1, samples.length, rate);
  buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32768));
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(mixer);
  if (playedTo < context.currentTime) playedTo = context.currentTime + DELAY;
  source.start(playedTo);
  playedTo += buffer.duration;
};

/** Returns the sound for a recording, which the volume does not affect. */
export function soundTrack(/** @type {number} */ rate) {
  const { context, mixer } = opened(rate);
  const output = context.createMediaStreamDestination();
  mixer.connect(output);
  return output.stream.getAudioTracks()[0];
}

// A browser allows sound only after the visitor has done something.
for (const gesture of ["keydown", "pointerup"]) {
  window.addEventListener(gesture, () => speakers?.context.resume());
}
