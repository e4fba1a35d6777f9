"use strict";
const byId = id => document.getElementById(id);
const dataLines = byId("data").textContent.split("\n").filter(Boolean), parsedData = [];
// Each item is parsed when it is first needed, so a page of many opens as quickly as a page of one.
const pageData = index => (parsedData[index] ??= JSON.parse(dataLines[index]));

// Children that are strings become text nodes, so nothing from a game is ever read as markup.
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child || child === 0) node.append(child);
  return node;
}
const html = (name, attributes = {}, ...children) => build(document.createElement(name), attributes, children);
const svg = (name, attributes = {}, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
const fill = (id, ...children) => { byId(id).replaceChildren(); build(byId(id), {}, children); };
// A name in a script that runs from right to left must not reorder the words and results around it.
const isolated = text => html("bdi", {}, text);
const known = value => (value && !/^[?.\-\s]*$/.test(value) ? value : "");
const capital = text => text[0].toUpperCase() + text.slice(1);

// Calls the action for each key that is pressed outside a text field.
function bindKeys(actions) {
  addEventListener("keydown", event => {
    if (event.target.matches?.("input") || event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
