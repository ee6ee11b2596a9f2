// The stepper of a static page. Python has rendered every step and question; this only chooses which to show.
{
  const player = document.currentScript.parentElement, part = (name) => player.querySelector(`[data-part=${name}]`);
  const steps = JSON.parse(part("steps").textContent);
  const [slider, phase, predict, play, quiz] = ["slider", "phase", "predict", "play", "quiz"].map(part);
  const hint = quiz.innerHTML;
  let now = 0, asked = null, timer = null;

  const show = (number) => {
    slider.value = now = Math.max(0, Math.min(number, steps.length - 1));
    part("screen").innerHTML = steps[now].html;
    phase.selectedIndex = steps[now].phase;
    quiz.className = asked === now ? "rm-revealed" : "";
    if (asked !== now) [asked, quiz.innerHTML] = [null, hint];
    if (now === steps.length - 1) pause();
  };
  const forward = () => {
    if (!predict.checked || !steps[now + 1]?.question || asked === now + 1) return show(now + 1);
    [asked, quiz.className, quiz.innerHTML] = [now + 1, "", steps[now + 1].question];
    pause();
  };
  const pause = () => { clearInterval(timer); [timer, play.textContent] = [null, "Play"]; };
  const toggle = () => {
    if (timer) return pause();
    if (now === steps.length - 1) show(0);
    [timer, play.textContent] = [setInterval(forward, 1500), "Pause"];
  };
  const jump = (by) => show(+phase.options[Math.max(0, Math.min(phase.selectedIndex + by, phase.length - 1))].value);
  const keys = {
    ArrowLeft: () => show(now - 1), ArrowRight: forward, Home: () => show(0), End: () => show(steps.length),
    "[": () => jump(-1), "]": () => jump(1), p: toggle,
  };

  [part("back").onclick, part("forward").onclick, play.onclick] = [keys.ArrowLeft, forward, toggle];
  slider.oninput = () => show(+slider.value);
  phase.onchange = () => jump(0);
  predict.onchange = () => { [asked, quiz.hidden] = [null, !predict.checked]; show(now); };
  player.onkeydown = (event) => {
    if (!keys[event.key] || event.metaKey || event.altKey !== event.ctrlKey) return;  // both are AltGr
    event.preventDefault();
    if (quiz.contains(event.target)) player.focus();
    keys[event.key]();
  };
  player.tallest = () => Math.max(...steps.map((_, n) => (show(steps.length - 1 - n), player.offsetHeight)));
}
