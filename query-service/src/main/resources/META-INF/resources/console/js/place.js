const FOCUSABLE = "a[href], button, input, textarea, summary, [tabindex]";

const nameOf = (element) => `${element.tagName} ${element.ariaLabel ?? element.getAttribute("href") ?? element.textContent}`;

/** Has the page drawn again, and leaves its reader where they were: the scrolling, the focus and the cursor. */
export function keepingPlace(main, redraw) {
  const all = (selector) => [...main.querySelectorAll(selector)];
  const scrolled = new Map(all(".scroller").map((box) => [box.ariaLabel, [box.scrollLeft, box.scrollTop]]));
  const focused = main.contains(document.activeElement) && document.activeElement;
  const namesakes = () => all(FOCUSABLE).filter((element) => nameOf(element) === nameOf(focused));
  const rank = focused && namesakes().indexOf(focused);
  const top = scrollY;

  redraw();

  const heir = focused && namesakes()[rank];
  if (heir) {
    heir.focus({ preventScroll: true });
  }
  if (heir?.type === "search") {
    heir.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
  all(".scroller").forEach((box) => box.scrollTo(...(scrolled.get(box.ariaLabel) ?? [0, 0])));
  scrollTo(0, top);
}
