// Follows an unfinished run. Each message is the run's progress as HTML; an empty one
// says that the run has ended.
import { find, parse } from "./dom.js";

/** @param {HTMLElement} section */
export function attach(section) {
  const progress = find(section, "[data-progress]", HTMLElement);
  const status = find(section, "[role=status]", HTMLElement);
  const usual = status.textContent;
  const address = new URL(section.dataset.socket ?? "", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  let failures = 0;
  let ended = false;

  function connect() {
    const socket = new WebSocket(address);
    socket.onmessage = async ({ data }) => {
      failures = 0;
      status.textContent = usual;
      ended = data === "";
      if (ended) location.reload();
      else (await import("./chart.js")).replaceContent(progress, parse(data));
    };
    socket.onclose = () => ended || setTimeout(reconnect, Math.min(500 * 2 ** failures++, 5000));
  }

  async function reconnect() {
    status.textContent = "The connection was lost. The analysis goes on, and this page keeps trying.";
    // Where a proxy refuses sockets but pages get through, reloading shows the progress.
    if (failures > 2 && (await fetch(location.href).then((answer) => answer.status < 500, () => false))) location.reload();
    else connect();
  }

  connect();
}
