// Records the screen and the sound as a video, in the format that the browser prefers.

import { download } from "bridge.js";
import { canvas } from "screen.js";
import { soundTrack } from "sound.js";

const LONGEST_FRAME_MILLISECONDS = 100;

/** @type {MediaRecorder | undefined} */
let recorder;

export const isRecording = () => recorder?.state === "recording";

export function toggleRecording(/** @type {number} */ rate) {
  if (isRecording()) return recorder?.stop();
  const picture = canvas.captureStream();
  // A frame is captured only when the canvas is drawn on, so a still screen is drawn again.
  const redraw = () => canvas.getContext("2d")?.drawImage(canvas, 0, 0);
  const timer = setInterval(redraw, LONGEST_FRAME_MILLISECONDS);
  recorder = new MediaRecorder(new MediaStream([...picture.getTracks(), soundTrack(rate)]));
  recorder.ondataavailable = ({ data }) => {
    clearInterval(timer);
    for (const track of picture.getTracks()) track.stop();
    download(data, data.type.includes("mp4") ? "n88py.mp4" : "n88py.webm");
  };
  recorder.start();
}
