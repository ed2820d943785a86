"use strict";

/** A new element. Children that are strings become text, and never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Scroll a pane, but not the page, until something in it can be seen. */
function reveal(pane, shown) {
  const [outer, inner] = [pane.getBoundingClientRect(), shown.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right) {
    pane.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  }
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}

function widgetData(widget) {
  return JSON.parse(widget.querySelector("script").textContent);
}

/** Scroll each picture that is too wide to its current box, or else its first. */
function revealPictures() {
  for (const picture of document.querySelectorAll(".picture")) {
    const box = picture.querySelector(".box.current") ?? picture.querySelector(".box");
    if (!picture.closest("[hidden]")) reveal(picture.parentNode, box);
  }
}
revealPictures();

// A chart's frames, one at a time.
for (const control of document.querySelectorAll(".frames")) {
  const names = JSON.parse(control.dataset.frames);
  const slider = control.querySelector("input");
  slider.oninput = () => {
    for (const frame of control.parentNode.querySelectorAll("[id^='frame-']")) {
      frame.style.display = frame.id === `frame-${slider.value}` ? "" : "none";
    }
    control.querySelector("output").value = slider.ariaValueText = names[slider.value];
  };
  slider.oninput();
}

// The working, a step at a time.
for (const nav of document.querySelectorAll("#working nav")) {
  const sections = [...document.querySelectorAll("#working section")];
  const [back, next] = nav.querySelectorAll("button");
  const [slider, all] = nav.querySelectorAll("input");

  const grow = (stage) => {
    for (const part of document.querySelectorAll("#working [data-stages]")) {
      const [born, settled, cut = Infinity] = part.dataset.stages.split(" ").map(Number);
      part.classList.toggle("unborn", stage < born);
      part.classList.toggle("waiting", stage < settled);
      part.classList.toggle("current", stage === settled);
      part.classList.toggle("cut", stage >= cut);
    }
    revealPictures();
  };

  const show = () => {
    const step = slider.valueAsNumber;
    sections.forEach((section, at) => (section.hidden = !all.checked && at !== step - 1));
    nav.querySelector("output").value = `Step ${step} of ${sections.length}`;
    back.ariaDisabled = step === 1;
    next.ariaDisabled = step === sections.length;
    grow(all.checked ? Infinity : Number(sections[step - 1].dataset.stage ?? Infinity));
  };

  const move = (by) => {
    slider.valueAsNumber += by;
    all.checked = false;
    show();
    if (nav.parentNode.getBoundingClientRect().top < 0) nav.parentNode.scrollIntoView();
  };

  back.onclick = () => move(-1);
  next.onclick = () => move(1);
  back.onkeydown = next.onkeydown = ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") move(key === "ArrowLeft" ? -1 : 1);
  };
  slider.oninput = () => move(0);
  all.onchange = show;
  nav.hidden = false;
  show();
}
