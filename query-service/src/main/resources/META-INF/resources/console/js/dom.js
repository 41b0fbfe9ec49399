// Every element is made here, and a string only ever becomes a text node or an attribute's value.

/**
 * @param {string} name a tag and its classes, as in `div.card.wide`
 * @param content nodes, text and lists of them; null and false are left out. A plain object among them holds
 *     attributes, where `class` adds classes, `style` sets properties and a function is a listener.
 */
export function h(name, ...content) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElement(tag), [{ class: classes.join(" ") }, content]);
}

export function svg(tag, ...content) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), content);
}

export function replace(element, ...content) {
  element.replaceChildren();
  return fill(element, content);
}

function fill(element, content) {
  for (const part of content.flat(Infinity).filter(isPresent)) {
    if (part.constructor === Object) {
      Object.entries(part)
        .filter(([, value]) => isPresent(value))
        .forEach(([name, value]) => set(element, name, value));
    } else {
      element.append(part);
    }
  }
  return element;
}

function set(element, name, value) {
  if (typeof value === "function") {
    element.addEventListener(name.replace(/^on/, ""), value);
  } else if (name === "class") {
    element.classList.add(...value.split(" ").filter(Boolean));
  } else if (name === "style") {
    Object.assign(element.style, value);
  } else {
    element.setAttribute(name, value);
  }
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
