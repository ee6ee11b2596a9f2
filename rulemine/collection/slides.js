// Deal the page's own cells onto slides: a new one at each heading, at each stepper, and when one is full.
{
  const main = document.querySelector("main"), slides = [];
  const blocks = [...main.querySelectorAll(".jp-MarkdownOutput > :not(.run-note), .jp-CodeCell:not(.celltag_parameters)")]
    .filter((block) => !(block.matches(".jp-mod-noOutputs") && block.querySelector("pre > .kn")));  // not the imports
  const excess = (slide) => slide.scrollHeight - slide.clientHeight;
  let heading, body, number = 0;

  const begin = () => {
    const slide = main.appendChild(document.createElement("section"));
    slide.innerHTML = '<div class="jp-RenderedHTMLCommon"></div><div class="body jp-RenderedHTMLCommon"></div>';
    slide.firstChild.append(heading?.cloneNode(true) ?? "");
    body = slide.lastChild;
    slides.push(slide);
  };
  main.replaceChildren();
  for (const block of blocks) {
    if (block.matches("h1, h2, h3")) { heading = block; begin(); continue; }
    const player = block.querySelector(".rm-player");
    if (!body || (body.children.length && (player || body.querySelector(".rm-player")))) begin();
    if (player) block.querySelector(".jp-Cell-inputWrapper").remove();
    body.append(block);
    if (excess(body) > 0 && body.children.length > 1 && !block.matches("details")) { begin(); body.append(block); }
    const height = Math.max(block.offsetHeight, player?.tallest() ?? 0) + 20;
    block.style.zoom = Math.max(0.75, Math.min(1, body.clientHeight / height));  // beyond that, the slide scrolls
  }

  const show = (wanted) => {
    number = Math.max(0, Math.min(wanted, slides.length - 1));
    slides.forEach((slide, n) => (slide.hidden = n !== number));
    document.querySelector("nav output").value = `${number + 1} / ${slides.length}`;
    history.replaceState(null, "", `#${number + 1}`);
  };
  const moves = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1, Home: -Infinity, End: Infinity };
  onkeydown = (event) => {
    if (event.defaultPrevented || event.altKey || event.metaKey || !moves[event.key]) return;
    event.preventDefault();
    show(number + moves[event.key]);
  };
  for (const button of document.querySelectorAll("nav button")) button.onclick = () => show(number + +button.value);
  (onresize = () => (main.style.zoom = Math.min(innerWidth / 1100, (innerHeight - 36) / 700)))();
  (onhashchange = () => show((parseInt(location.hash.slice(1)) || 1) - 1))();
}
