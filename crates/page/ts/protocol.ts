// Generated from Rust by `UPDATE_EXPECT=1 cargo test -p page-protocol`. Do not edit.

export type Envelope = {
/**
 * In milliseconds since the epoch. A request that is seen later does nothing.
 */
deadline: number, request: Request, };

export type Request = { "op": "hello" } | { "op": "announce", round: number, } | { "op": "heard", round: number, } | { "op": "occupants", id: number, } | { "op": "scan", query: string | null, } | { "op": "look", bytes: number, } | { "op": "scan_rest", scan: number, } | { "op": "describe", scan: number, from: number, to: number, bytes: number,
/**
 * Also describes each control as release 0.1 did.
 */
former: boolean, } | { "op": "nature", element: Expected, wanted: Array<string>, } | { "op": "read" } | { "op": "focused" } | { "op": "aim", element: Expected, purpose: Purpose, } | { "op": "locate", point: [number, number],
/**
 * A point outside the viewport means the nearest one in it.
 */
clamp: boolean, } | { "op": "layout" } | { "op": "through", id: number, points: Array<[number, number]>, } | { "op": "highlight", id: number, } | { "op": "form", id: number, } | { "op": "same_form", id: number, } | { "op": "watch" } | { "op": "attend" } | { "op": "remarks" } | { "op": "activity" } | { "op": "changes" } | { "op": "dialogs" } | { "op": "downloads", max_bytes: number, } | { "op": "hover", element: Expected, } | { "op": "scroll", element: Expected | null, direction: Direction, } | { "op": "drawn" } | { "op": "touched" } | { "op": "remeasure" } | { "op": "perform" } & Input | { "op": "tools" } | { "op": "run_tool" } & ToolInput | { "op": "pass_focus" } & Tabbing | { "op": "let_go", dropped: boolean, } | { "op": "traverse" } & Move | { "op": "resume",
/**
 * The answer, if the script paused to ask about an option.
 */
allowed: boolean, } | { "op": "release" };

/**
 * What an element has to be fit for.
 */
export type Purpose = "inspect" | "hover" | "click" | "type" | "fill" | "press" | "upload";

/**
 * An element, and what it must still be for the call to go ahead.
 */
export type Expected = { id: number, role: string, name: string,
/**
 * Present once the gate has ruled on them.
 */
facts: Facts | null,
/**
 * The point on it that is meant.
 */
spot: [number, number] | null, };

/**
 * One step of input, on one control.
 */
export type Input = { element: Expected, step: Step, accepting: Accepting | null, };

export type Step = { "kind": "click", how: Clicking, } | { "kind": "type", text: string, enter: boolean, keys: Array<Key>, } | { "kind": "fill", text: string, keys: Array<Key>, } | { "kind": "select", options: Array<string>, keys: Array<Key>, } | { "kind": "press", key: Key, } | { "kind": "drag", to: Expected, } | { "kind": "lift", by: [number, number], } | { "kind": "receive", dragged: Array<Dragged> | null, } | { "kind": "upload", files: Array<Uploaded>, };

/**
 * The default is a plain click.
 */
export type Clicking = { button: Button, double: boolean, modifiers: Array<Modifier>, };

export type Button = "left" | "right" | "middle";

export type Modifier = "Control" | "Alt" | "Shift" | "Meta";

/**
 * The questions that a permit says yes to.
 */
export type Accepting = {
/**
 * `None` stands for the first question, whatever it says.
 */
messages: Array<string> | null, text: string | null, };

/**
 * One that was raised, and answered in the user's place.
 */
export type Dialog = { kind: DialogKind, message: string, accepted: boolean, };

export type DialogKind = "alert" | "confirm" | "prompt";

/**
 * A step through the tab's history.
 */
export type Move = { to: Traversal, };

/**
 * The rest of a press of Tab that has led into another document.
 */
export type Tabbing = { backwards: boolean,
/**
 * The frame that the focus comes out of. Without one, it comes from the document around.
 */
from: number | null, };

export type Uploaded = { name: string, media_type: string, base64: string, };

/**
 * One call of a tool. It is read from a permit.
 */
export type ToolInput = { revision: string,
/**
 * As JSON.
 */
input: string, };

export type DeclaredTool = { name: string, description: string,
/**
 * As JSON.
 */
schema: string,
/**
 * It stands for a form, or the page says that it has consequences.
 */
submits: boolean,
/**
 * All of the above, which the tool must still match when it is run.
 */
revision: string, };

export type ToolEnd = { "returned": string } | { "threw": string } | "changed" | "timed_out";

/**
 * A key with its modifiers, on a US keyboard. It serialises as a `KeyboardEventInit`.
 */
export type Key = { key: string, code: string, keyCode: number, ctrlKey?: boolean, altKey?: boolean, shiftKey?: boolean, metaKey?: boolean, };

export type Direction = "up" | "down" | "left" | "right";

export type Traversal = "back" | "forward" | "reload";

export type Reply<T> = { "done": T } | { "pause": number } | { "choosing": string } | { "fault": Fault } | "too_large" | "expired" | { "threw": string };

/**
 * What the in-page script found in its way. Text from the page appears only quoted.
 */
export type Fault = { "kind": "gone" } | { "kind": "renamed", role: string, name: string, } | { "kind": "row_reused" } | { "kind": "target_changed" } | { "kind": "hidden" } | { "kind": "disabled" } | { "kind": "read_only" } | { "kind": "covered", role: string, name: string, } | { "kind": "ignores_pointer" } | { "kind": "not_editable" } | { "kind": "no_options" } | { "kind": "nothing_opened" } | { "kind": "bad_format", expected: string, } | { "kind": "too_long", most: number, } | { "kind": "rejected", value: string, } | { "kind": "focus_lost" } | { "kind": "no_such_option", wanted: string, offered: Array<string>, } | { "kind": "option_disabled", name: string, } | { "kind": "unapproved_option", wanted: string, label: string, } | { "kind": "single_choice" } | { "kind": "file_picker" } | { "kind": "takes_no_file" } | { "kind": "single_file" } | { "kind": "pinched" } | { "kind": "wrong_file_type", accept: string, } | { "kind": "out_of_view", width: number, height: number, } | { "kind": "clipboard" } | { "kind": "listing_expired" };

export type Hello = { url: string, origin: string, title: string,
/**
 * The document is still being parsed.
 */
parsing: boolean,
/**
 * Chrome shows it in a viewer that no script can read.
 */
is_pdf: boolean,
/**
 * It can declare tools, which says nothing of whether it does.
 */
has_webmcp: boolean,
/**
 * Stands for the document in messages that pages can see.
 */
token: string, };

/**
 * A token that reached this document, and from how many levels down.
 */
export type Heard = { token: string, hops: number, };

/**
 * The documents that a frame element holds.
 */
export type Occupants = { tokens: Array<string>,
/**
 * The address that the page gave the frame, which may since have gone elsewhere.
 */
source: string, };

/**
 * A document's controls, which it keeps under a number.
 */
export type Scan = { scan: number,
/**
 * In the order in which they are kept: in view, below, above.
 */
counts: [number, number, number],
/**
 * On a large page, about how many more there are below and above in rows not yet scanned.
 */
unscanned?: [number, number],
/**
 * How many controls were left out because a modal covers them.
 */
behind?: number,
/**
 * Some of the document's text was left out.
 */
unread?: boolean, };

/**
 * What kind of value a control takes.
 */
export type Nature = { "kind": "dropdown",
/**
 * The wanted values, each by its option's label where that can be told without opening it.
 */
labels: Array<string>, } | { "kind": "toggle",
/**
 * The other toggles of its group.
 */
peers: Array<Entry>, } | { "kind": "choice", peers: Array<Entry>, } | { "kind": "other" };

export type Sighting = { entry: Entry, facts: Facts,
/**
 * Its box, to see whether it is moving.
 */
rect: [number, number, number, number],
/**
 * Where it shows, in its document's viewport.
 */
points: Array<[number, number]>, };

export type Form = { fields: Array<FormField>,
/**
 * How many more it has.
 */
unlisted: number,
/**
 * The control submits it. Otherwise these are the fields around it, and a script decides what is sent.
 */
is_submitted: boolean, };

export type FormField = { name: string,
/**
 * Its section or row, where another field has the same name.
 */
place: string, value: Held, is_changed: boolean,
/**
 * It is sent, although the page does not show it.
 */
is_hidden: boolean,
/**
 * It is the control that is acted on.
 */
is_target: boolean, };

export type Held = { "text": string } | { "ticked": boolean } | "secret";

export type Activity = {
/**
 * Milliseconds since the last change.
 */
idle: number, leaving: boolean, };

export type Changes = { changed: boolean,
/**
 * What differs. Absent when the document has turned into another page.
 */
lines: Scan | null,
/**
 * A pop-up that was blocked after the input was over.
 */
opens?: string,
/**
 * All that were raised since the input began.
 */
dialogs: Array<Dialog>, };

export type Deed = {
/**
 * An address on the site of its document.
 */
url: string, is_top: boolean, act: Act, control?: Handled, };

/**
 * A control, as it was before the user touched it.
 */
export type Handled = {
/**
 * Its number in its document.
 */
id: number, role: string, name: string, context: string, unique: boolean, secret: boolean,
/**
 * The document's short texts and the names of its fields, which show how it took the last deed.
 */
texts: Array<string>, fields: Array<string>, };

export type Act = { "kind": "arrive",
/**
 * Another page led to it.
 */
is_referred: boolean,
/**
 * Its tab has shown nothing else.
 */
is_first: boolean, } | { "kind": "leave" } | { "kind": "traverse" } | { "kind": "click", checked: boolean | null,
/**
 * On a canvas.
 */
point: [number, number] | null, is_right: boolean, modifiers: Array<string>, } | { "kind": "double" } | { "kind": "hover" } | { "kind": "type", text: string, } | { "kind": "select", options: Array<string>, } | { "kind": "press", key: string, } | { "kind": "drag", to: Handled, } | { "kind": "upload", files: Array<string>, } | { "kind": "answer", question: string, answer: string | null, } | { "kind": "invalid" } | { "kind": "other" };

export type Remarks = {
/**
 * The HTTP status that the document came with, or 0.
 */
status: number, lines: Array<Remark>,
/**
 * The names of its fields.
 */
fields: Array<string>,
/**
 * Those of them that it marks as invalid.
 */
flagged: Array<string>,
/**
 * What they hold, apart from secrets.
 */
values: Array<string>,
/**
 * The name of a field that kept its form from being sent, and the browser's reason.
 */
invalid: [string, string] | null, gesture: Gesture,
/**
 * The status of a request of the step's that failed, or 0 if it got no reply.
 */
failed: number | null, work: Work, };

/**
 * A line of a document's text.
 */
export type Remark = { text: string, tone: Tone, in_dialog: boolean, in_form: boolean,
/**
 * It is a part of a table or a list.
 */
in_row: boolean,
/**
 * The page has written it since the step began, perhaps in the same words as before.
 */
is_rewritten: boolean, };

export type Tone = "plain" | "notice" | "red" | "error";

/**
 * What kind of control a step was given to.
 */
export type Gesture = "other" | "link" | "button" | "submit";

/**
 * What a step began that has yet to end.
 */
export type Work = "none" | "brief" | "shown" | "sending";

/**
 * What the script read back after an input.
 */
export type Report = {
/**
 * The control's own state changed, which no observer of the DOM would see.
 */
changed?: boolean, value?: string, checked?: boolean,
/**
 * The options of a native list, whose pop-up a click cannot open.
 */
options?: Array<string>, limit?: Limit,
/**
 * A link that should have opened in a new tab, which Chrome may have blocked as a pop-up.
 */
opens?: string,
/**
 * Those raised so far, in case the page leaves before it is asked for its changes.
 */
dialogs?: Array<Dialog>, handover?: Handover,
/**
 * What a drag that is being held carries.
 */
dragged?: Array<Dragged>,
/**
 * The page took what was dragged in from another document.
 */
dropped?: boolean, };

/**
 * Where Tab leads, when that is outside the document.
 */
export type Handover = "out" | { "into": Entry };

export type Dragged = { format: string, data: string, };

/**
 * What lies at a point.
 */
export type Located = { entry: Entry, rect: [number, number, number, number], viewport_width: number,
/**
 * As it was taken, in whole pixels.
 */
point: [number, number],
/**
 * If a frame lies there, the point in its viewport.
 */
in_frame: [number, number] | null, };

/**
 * Where things are in a document's viewport, for a screenshot.
 */
export type Layout = { size: [number, number],
/**
 * Controls, by their numbers.
 */
controls: Array<[number, [number, number, number, number]]>, secrets: Array<[number, number, number, number]>, frames: Array<FrameBox>, };

export type FrameBox = { entry: Entry, rect: [number, number, number, number],
/**
 * The box of its viewport. Absent if it is turned or mirrored.
 */
viewport: [number, number, number, number] | null, };

/**
 * Something that a page asked for during an action, and did not go to.
 */
export type Requested = { "kind": "made", name: string, is_too_large: boolean, media_type: string, base64: string | null, } | { "kind": "linked", name: string, url: string, } | { "kind": "visited", url: string, control: string, } | { "kind": "posted" };

/**
 * Something that the action could not do.
 */
export type Limit = "file_picker" | "second_click" | "canvas" | "drawing" | "popup";

export type Scrolled = { "area": { position: ScrollPosition, changed: boolean, } } | { "frame": Entry };

export type ScrollPosition = { scroll_x: number, scroll_y: number, size: number, visible: number, at_end: boolean, };

/**
 * One control, or one line of the text among the controls, as the page describes it.
 */
export type Entry = {
/**
 * Its number within its document. Text has that of the scan that found it.
 */
id: number, role: string, name: string,
/**
 * For a secret field, only whether it is empty.
 */
value?: string, secret?: Secret,
/**
 * Words such as `checked` or `options=3`.
 */
states: Array<string>,
/**
 * The choices of a short native list.
 */
options?: Array<string>, href?: string,
/**
 * The headings and groups that it is under, outermost first.
 */
sections: Array<Section>,
/**
 * The text of its row, or the label beside it.
 */
row?: string,
/**
 * It belongs to a row or a labelled group, which later controls must not seem to be part of.
 */
in_row?: boolean,
/**
 * The number of the control that is its row, and so has said the row's text in its name.
 */
holder?: number,
/**
 * It is no control, but the text in `name`.
 */
prose?: boolean,
/**
 * Present when a workflow is looking for its target.
 */
former?: Former,
/**
 * For a frame, the origin of its source, which may be empty.
 */
frame?: string, };

export type Section = { role: string, name: string, };

/**
 * A control as release 0.1 described it, and so as the workflows saved then know it.
 */
export type Former = { name: string, context: string, section: string,
/**
 * It is in one of a list's records, which that release knew only by a namesake in the next.
 */
in_record: boolean, };

/**
 * What the page reports about a control. The executor refuses to act once any of it changes.
 */
export type Facts = {
/**
 * The URL of the document that holds it.
 */
page: string,
/**
 * Where its link or form leads.
 */
destination: string | null, link: boolean,
/**
 * It holds a value that the user enters or chooses.
 */
field: boolean,
/**
 * Activating it submits a form.
 */
submits: boolean,
/**
 * It is a search box, or belongs to a form that only searches its own site.
 */
searches: boolean, secret: Secret | null,
/**
 * Its `autocomplete`, `name` and `id` attributes.
 */
hints: string,
/**
 * Visible text that differs from its accessible name.
 */
caption: string, };

/**
 * A kind of field whose value never leaves the page.
 */
export type Secret = "password" | "card" | "code";

export type Block = {
/**
 * How many quotations hold it.
 */
quotes?: number,
/**
 * How many list items hold it.
 */
depth?: number,
/**
 * Set on the first block of a list item.
 */
marker?: Marker, } & ({ "kind": "heading", level: number, runs: Array<TextRun>, } | { "kind": "paragraph", runs: Array<TextRun>, } | { "kind": "code", text: string, } | { "kind": "table", rows: Array<Array<Array<TextRun>>>, } | { "kind": "frame", id: number, name: string, origin: string, });

export type Content = { "kind": "heading", level: number, runs: Array<TextRun>, } | { "kind": "paragraph", runs: Array<TextRun>, } | { "kind": "code", text: string, } | { "kind": "table", rows: Array<Array<Array<TextRun>>>, } | { "kind": "frame", id: number, name: string, origin: string, };

export type Marker = {
/**
 * Its number in an ordered list.
 */
number?: number, };

export type TextRun = { text: string, href?: string, code?: boolean, };
