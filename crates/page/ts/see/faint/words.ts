// What an element's class, id and attributes say of it, and whether its text is a command.

/** How far a sign goes. A control needs `SURE` in all. */
export type Weight = number;
export const [NONE, HINT, SURE]: Weight[] = [0, 1, 2];

const any = (words: string) => `(?:${words.split(" ").join("|")})`;

const VERBS =
  "add apply approve archive attach back book buy cancel change checkout choose clear close collapse confirm continue copy create decline decrease delete disable discard dismiss download duplicate edit enable expand export filter finish follow forward hide import increase insert invite join like load login logout mark more move mute next open pause pay pin play prev previous print publish redo refresh reject reload remove rename reply reset restore resume retry run save search select send share show skip sort start stop submit subscribe switch toggle undo unfollow unpin unsubscribe update upload view zoom accept";
const COMMAND = new RegExp(
  `^[^\\p{L}\\d]{0,3}(?:${any(`${VERBS} ok go see click tap`)}\\b|(?:sign|log) (?:in|out|up|off)\\b|${any("保存 提交 取消 删除 确定 确认 关闭 编辑 添加 新建 搜索 展开 收起 查看 下载 复制 返回 登录 退出 刷新 发送 点击 加载 更多 [上下]一[页步]")})`,
  "iu",
);
const INVITATION = /^(?:(?:load|show|see|view|read) (?:more|all|less|details)|(?:click|tap) (?:here|me|to)\b.*|加载更多|查看更多|点击.*)\W*$/i;

const NOUN = new RegExp(
  `(?:^|-)(?:${any("btn button link tab toggler? trigger cta expander hamburger burger switch checkbox radio option choice swatch")}|${any("menu nav dropdown tab select")}-?item|${any("accordion collapsible faq")}-${any("header heading head title question q")}|${any("load show read see view")}-?more)(?:-\\d+)?$` +
    `|^(?:btn|button)-|(?:^|-)(?<!(?:not|non|un)-)${any("click tapp press select expand")}able$|^collapsible$`,
);
const VERB_FIRST = new RegExp(`^(?:js-)?${any(VERBS)}-`);
const VERB_LAST = new RegExp(`(?:^|-)${any(`${VERBS} del action`)}$`);
/** As a class, these are more often the state of a thing than what it does. */
const STATES = /^(?:open|show|hide|collapse|clear|back|mark|start|view)$/;
/** A utility, an icon's name, or a part of a control. */
const NOT_OWN = new RegExp(
  `^${any("text bg border font fill ring has no with fa bi mdi icon glyphicon lucide")}-|^select-(?:none|all|text|auto)$|[:[]|-${any("group toolbar wrap wrapper row bar container box area section label text icon title status state message msg result results error count hint info note panel content form list date time name output log value")}$`,
);
/** What looks or sounds like a control, yet only tells something. */
const TELLS = new RegExp(`(?:^|[\\s_-])${any("badge ribbon status state label tag pill avatar logo flag alert toast notice legend rating score price kbd tooltip progress spinner skeleton")}(?:$|[\\s_-])`, "i");

const SURE_ATTRIBUTE = new RegExp(
  `^(?:aria-${any("pressed selected checked controls keyshortcuts disabled")}|accesskey|(?:data-)?(?:v-on:|on-|on:|ng-|\\()click\\)?|data-(?:[a-z]+-)?${any("(?:on)?click tap do handler goto nav route modal open close remove delete edit add sort filter tab choice option copy")})$`,
);
const KEY_ATTRIBUTE = /^data-(?:[a-z]+-)?(?:id|key|value|val|index|day|date|page|op|url|link|target|view|step|rating|colou?r|size)$/;
const NAMING_ATTRIBUTE = /^data-(?:test-?id|test|cy|qa|role|type|component|js)$/;
const CAPTIONS = ["aria-label", "title", "data-tooltip", "data-tip", "data-title"];

export function isCommand(text: string): boolean {
  return text.length <= 30 && COMMAND.test(text) && !/[:：.。!?]$/.test(text) && text.split(" ").length <= 4;
}

export function weightOfText(text: string): Weight {
  return text.length > 40 ? NONE : INVITATION.test(text) ? SURE : isCommand(text) ? HINT : NONE;
}

/** The attribute by which a listener on a container would tell the element from its siblings. */
export function keyOf(element: Element): string | undefined {
  return element.getAttributeNames().find((name) => KEY_ATTRIBUTE.test(name));
}

export function onlyTells(element: Element): boolean {
  return TELLS.test(element.getAttribute("class") ?? "");
}

/** What an author calls an element for those who cannot see it, or who rest the pointer on it. */
export function captionIn(element: Element): string {
  for (const name of CAPTIONS) if (element.hasAttribute(name)) return element.getAttribute(name)!.trim();
  return "";
}

export function isInstruction(caption: string): boolean {
  return !/^open$/i.test(caption) && (COMMAND.test(caption) || /\b(?:click|tap) (?:to|for)\b/i.test(caption));
}

/** What a name makes of an element: a control, the doer of something, or neither. */
type Meaning = "control" | "deed" | "hook" | undefined;

const MAX_REMEMBERED = 2_000;
const meanings = new Map<string, Meaning>();

function meaningOf(names: string, isUnique: boolean): Meaning {
  const key = `${isUnique} ${names}`;
  if (meanings.has(key)) return meanings.get(key);
  const dashed = names.replace(/([a-z\d])([A-Z])/g, "$1-$2").toLowerCase().split(/\s+/);
  // A modifier follows two dashes, and a CSS module's hash two underscores.
  const own = dashed.map((it) => it.replace(/--.*|_{2,}[a-z_-]*\d[\w-]*$/, "").replace(/_+/g, "-")).filter((it) => !NOT_OWN.test(it));
  const isControl = own.some((it) => NOUN.test(it) || ((isUnique || it.startsWith("js-")) && VERB_FIRST.test(it) && !/\d$/.test(it)));
  const isDeed = own.some((it) => !STATES.test(it) && (VERB_LAST.test(it) || VERB_FIRST.test(it)));
  if (meanings.size >= MAX_REMEMBERED) meanings.clear();
  meanings.set(key, isControl ? "control" : isDeed ? "deed" : own.some((it) => it.startsWith("js-")) ? "hook" : undefined);
  return meanings.get(key);
}

/** `isProse` is for a heading or a paragraph, whose id is made from its words. */
export function weightOfMarkup(element: Element, text: string, isProse: boolean): Weight {
  let [named, keyed] = [NONE, NONE];
  for (const name of element.getAttributeNames()) {
    if (SURE_ATTRIBUTE.test(name)) return SURE;
    if (KEY_ATTRIBUTE.test(name)) keyed = HINT;
    if (name !== "class" && (name !== "id" || isProse) && !NAMING_ATTRIBUTE.test(name)) continue;
    const meaning = meaningOf(element.getAttribute(name)!, name !== "class");
    if (!meaning || text.length > 120 || onlyTells(element)) continue;
    // `copy` and `share` are also things. They are deeds on an icon, or where the text agrees.
    const isSure = meaning === "control" || (meaning === "deed" && (/[\p{L}\d]/u.test(text) ? isCommand(text) && !element.matches("td.action,th") : element.clientWidth <= 64));
    named = Math.max(named, isSure ? SURE : meaning === "hook" ? HINT : NONE);
  }
  const caption = text.length <= 60 && element.localName !== "abbr" ? captionIn(element) : "";
  // A title that repeats the text is there in case the text is cut short.
  return named + keyed + (caption && caption !== text && isInstruction(caption) ? SURE : NONE);
}

export function isNamedAsControl(tag: string): boolean {
  return meaningOf(tag, false) === "control";
}
