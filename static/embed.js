// Optional, for a page that embeds Freshness: keeps each frame as tall as its content.
(() => {
  const frames = () => [...document.querySelectorAll("iframe[data-freshness]")];
  addEventListener("message", ({ source, data }) => {
    const frame = frames().find((one) => one.contentWindow === source);
    if (frame && data?.freshnessHeight > 0) frame.style.height = `${data.freshnessHeight}px`;
  });
  for (const frame of frames()) frame.contentWindow?.postMessage("freshness:height", "*");
})();
