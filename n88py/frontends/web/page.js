// Starts the host in host.py, and connects it to the parts of the page.

import { download, fail, run, send } from "bridge.js";
import { arrangeCode, hasRoomForCode, listenToCode, placeCaret, showCode } from "code.js";
import { byId, element, isTouchScreen } from "elements.js";
import { canType, focusScreen, listenToKeys, togglePhoneKeyboard } from "keyboard.js";
import { loadHost, parts } from "loading.js";
import { selectItem, showMenu } from "menu.js";
import { listenToPads } from "pad.js";
import { listenToPointer } from "pointer.js";
import { played } from "poster.js";
import { isRecording, toggleRecording } from "recorder.js";
import { canvas, painter, placeCursor, toggleZoom } from "screen.js";
import { play } from "sound.js";
import { translate } from "words.js";

/** browser.py describes these functions. */
const browser = {
  isTouchScreen,
  canType,
  reveal() {
    byId("poster").hidden = true;
    canvas.hidden = element("typing", HTMLTextAreaElement).disabled = false;
    focusScreen();
  },
  show: painter(canvas),
  placeCursor,
  hasRoomForCode,
  arrangeCode,
  showCode,
  placeCaret,
  showMenu,
  selectItem,
  setText(/** @type {string} */ id, /** @type {string} */ text) {
    byId(id).textContent = text;
  },
  /** @type {(id: string, name: string, isOn: boolean) => void} */
  setClass: (id, name, isOn) => {
    byId(id).classList.toggle(name, isOn);
  },
  play,
  isRecording,
  toggleRecording,
  title(/** @type {string} */ title) {
    document.title = title;
  },
  async fullScreen() {
    try {
      if (document.fullscreenElement) await document.exitFullscreen();
      else await document.documentElement.requestFullscreen();
    } catch {
      send("notify", translate("This browser does not allow a full screen here"));
    }
  },
  async copy(/** @type {string} */ text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      send("notify", translate("This browser does not allow copying here"));
    }
  },
  async paste() {
    try {
      send("pasted", await navigator.clipboard.readText());
    } catch {
      send("notify", translate("This browser does not allow pasting from the menu"));
    }
  },
  savePicture: () => canvas.toBlob((blob) => download(blob, "n88py.png")),
};

function listenToButtons() {
  const actions = {
    "open-menu": () => send("command", "MENU"),
    restart: () => send("restart"),
    stop: () => send("stop"),
    type: togglePhoneKeyboard,
    zoom: toggleZoom,
    "open-code": () => send("code.toggle_open"),
    "full-screen": browser.fullScreen,
  };
  for (const [id, action] of Object.entries(actions)) {
    byId(id).onclick = () => {
      action();
      focusScreen();
    };
  }
  byId("bar").inert = false;
}

async function start() {
  await loadHost(browser);
  listenToKeys();
  listenToPointer();
  listenToCode();
  listenToPads();
  listenToButtons();
  const reportHidden = () => send("hide", document.hidden);
  document.addEventListener("visibilitychange", reportHidden);
  reportHidden();
  byId("progress").hidden = true;
  run();
  await played;
  send("begin");
}

start().catch((error) => {
  const message = parts.cdn
    ? translate(
        "The page could not start. It needs the internet to fetch Python, and a recent browser.",
      )
    : translate("The page could not start. It needs a recent browser.");
  fail(`${message} (${error})`.slice(0, 300), error);
});
