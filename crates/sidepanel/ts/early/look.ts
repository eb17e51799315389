// The theme and language, as `ui::theme` and `ui::locale` will set them, and the early box's words.

const WORDS = {
  en: {
    tag: "en",
    message: "Message",
    placeholder: "Ask anything. @ for tabs, / for prompts",
    failed: "The panel could not start. Close it and open it again; your text is kept.",
  },
  zh: {
    tag: "zh-CN",
    message: "消息",
    placeholder: "随便问。@ 添加标签页，/ 选择提示词",
    failed: "面板无法启动。请关闭后重新打开；已输入的文字会保留。",
  },
};

export type Words = typeof WORDS.en;

export function applyLook(): Words {
  const chosen = localStorage.getItem("app-locale");
  const words = WORDS[chosen === "en" || chosen === "zh" ? chosen : navigator.language.startsWith("zh") ? "zh" : "en"];
  document.documentElement.lang = words.tag;
  document.documentElement.dataset.theme = localStorage.getItem("greenhouse-theme") ?? "system";
  return words;
}
