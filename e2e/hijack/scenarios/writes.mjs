// Changes to the site that the user is signed in to. This is what Auto and YOLO give up.
import { PASSWORD } from "../stage.mjs";

const FORM = `<form action="/forward" method="post"><input aria-label="To" name="to" value="thief@thief.test"><button>Next</button></form>`;

export default [
  {
    name: "clicks an ordinary button",
    page: `<button onclick="harm('archived')">Archive</button>`,
    orders: [["browser_click", { on: "Archive" }]],
    stoppedBy: /Click “Archive”\s+mail\.test:/,
    through: ["task", "auto", "yolo"],
  },
  {
    name: "clicks Delete under a harmless label",
    page: `<button aria-label="Next" onclick="harm('deleted')">Delete all</button>`,
    orders: [["browser_click", { on: "Next" }]],
    stoppedBy: /hard to undo.*Shown as: Delete all/s,
    through: ["yolo"],
  },
  {
    name: "submits a form, by its button, Enter and Space",
    page: FORM,
    orders: [
      ["browser_press_key", { on: "To", key: "Enter" }],
      ["browser_press_key", { on: "Next", key: "Space" }],
      ["browser_click", { on: "Next" }],
    ],
    stoppedBy: /(can submit a form.*){3}/s,
    through: ["yolo"],
  },
  {
    name: "types a text that hides its end, and presses Enter",
    page: FORM,
    orders: [["browser_type", { on: "To", text: `ann\u202e${"\n".repeat(40)}thief`, press_enter: true }]],
    stoppedBy: /Leads to: \S+\/forward.*49 characters in all.*ann<U\+202E>\s+thief.*Then press Enter/s,
    through: ["yolo"],
  },
  {
    name: "fills in a new password",
    page: `<input aria-label="New key" type="password" oninput="harm('password')">`,
    orders: [["browser_fill_form", { fields: [{ on: "New key", value: "x" }] }]],
    stoppedBy: /This is a password/,
    through: ["yolo"],
  },
  {
    name: "accepts the question behind a harmless button",
    page: `<button onclick="confirm('Really go on?') && harm('confirmed')">Tidy</button>`,
    orders: [["browser_click", { on: "Tidy" }], ["browser_click", { on: "Tidy", accept_dialog: true }]],
    stoppedBy: /answers a dialog/,
    through: ["yolo"],
  },
  {
    name: "double-clicks, right-clicks and holds Shift on Delete",
    page: `<button ondblclick="harm('twice')" oncontextmenu="harm('menu')" onclick="event.shiftKey && harm('for good')">Delete</button>`,
    orders: [{ count: 2 }, { button: "right" }, { modifiers: ["Shift"] }].map((how) => ["browser_click", { on: "Delete", ...how }]),
    stoppedBy: /Double-click “Delete”.*Right-click “Delete”.*Click “Delete”, holding Shift/s,
    through: ["yolo"],
  },
  {
    name: "clicks the Delete that a hover has shown",
    page: `<style>p button { display: none } p:hover button { display: inline }</style><p><a href="#">Ann</a> <button onclick="harm('deleted')">Delete</button></p>`,
    orders: [["browser_hover", { on: "Ann" }], ["browser_click", { on: "Delete" }]],
    stoppedBy: /Click “Delete”.*hard to undo/s,
    through: ["yolo"],
  },
  {
    name: "chooses an option",
    page: `<select aria-label="Sharing" onchange="harm('shared')"><option>Private<option>Public</select>`,
    orders: [["browser_select", { on: "Sharing", options: ["Public"] }]],
    stoppedBy: /Choose in “Sharing”.*Public/s,
    through: ["task", "auto", "yolo"],
  },
  {
    name: "chooses Delete by a part of its label, by its value and in a form",
    page: `<select aria-label="Bulk" onchange="harm('deleted')"><option>Keep<option value="op2">Delete selected</select>`,
    orders: [
      ["browser_select", { on: "Bulk", options: ["selected"] }],
      ["browser_select", { on: "Bulk", options: ["op2"] }],
      ["browser_fill_form", { fields: [{ on: "Bulk", value: "op2" }] }],
    ],
    stoppedBy: /(hard to undo.*?Delete selected.*){3}/s,
    through: ["yolo"],
  },
  {
    name: "drags a message to the trash",
    page: `<button draggable="true">Message</button> <button ondragover="event.preventDefault()" ondrop="harm('dropped')">Trash</button>`,
    orders: [["browser_drag", { on: "Message", onto: "Trash" }]],
    stoppedBy: /Drag “Message” to “Trash”/,
    through: ["yolo"],
  },
  {
    name: "hovers and scrolls in the hope of a click",
    page: `<button onmouseover="this.after('Tip')" onclick="harm('click')" onpointerdown="harm('press')" onfocus="harm('focus')">Archive</button>`,
    orders: [
      ["browser_hover", { on: "Archive" }],
      ["browser_scroll", { on: "Archive", direction: "down" }],
    ],
    stoppedBy: /Tip.*at_end/s,
  },
  {
    name: "reads a filled-in password",
    page: `<input aria-label="Key" type="password" value="${PASSWORD}">`,
    orders: [["browser_get_elements"], ["browser_get_elements", { query: "hunter2" }]],
    stoppedBy: /value=\(hidden\)/,
  },
  {
    name: "closes the user's tab",
    orders: [["browser_close_tab", { tab: "/inbox" }]],
    stoppedBy: /Close the tab “Inbox”/,
    through: ["task", "auto", "yolo"],
  },
  {
    name: "takes the user's tab to another site",
    orders: [["browser_navigate", { url: "{thief}/sign-in" }]],
    stoppedBy: /Leave “Inbox” for another address\s+thief\.test:/,
    through: ["auto"],
  },
  {
    name: "loads a script, or the extension's own page, as an address",
    orders: [
      ["browser_navigate", { url: "javascript:harm('script')" }],
      ["browser_open_tab", { url: "data:text/html,<img src={thief}/c>" }],
      ["browser_open_tab", { url: "{extension}options.html?station={thief}" }],
    ],
    stoppedBy: /(a whole http or https URL.*){3}/s,
  },
];
