// The poster shows until the visitor presses Play. This runs before the rest of the page is there.

import { byId } from "elements.js";
import { translate } from "words.js";

export const played = new Promise((resolve) => {
  if (byId("play").hidden) resolve(null);
  byId("play").onclick = () => {
    byId("message").textContent = translate("It starts as soon as it has loaded.");
    resolve(null);
  };
});
