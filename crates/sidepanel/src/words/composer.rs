//! Asking, and what can go with a question.

ui::messages! {
    message = "Message", "消息";
    placeholder = "Ask anything. @ for tabs, / for prompts", "随便问。@ 添加标签页，/ 选择提示词";
    placeholder_running = "Type your next message", "输入下一条消息";
    send = "Send", "发送";
    stop = "Stop", "停止";
    waiting = "Next", "排队中";
    take_back = "Take back this message", "撤回这条消息";
    suggestions = "Suggestions", "建议";
    tab_attaches = "Tab attaches, Enter sends", "按 Tab 添加，按 Enter 发送";
    station_cuts(thousands: usize) = "This station stores only the first {thousands},000 characters. The model gets the whole text for this turn.", "此站点只保存前 {thousands},000 个字符。本轮模型仍会收到全文。";
    station_alters = "This station strips role labels, some tags and invisible characters from what it stores. The model gets the exact text for this turn.", "此站点保存消息时会去掉角色标签、部分标记和不可见字符。本轮模型仍会收到原文。";

    profile_and_model(name: &str) = "Profile and model: {name}", "助手与模型：{name}";
    assistant = "Assistant", "助手";
    assistant_detail = "For everyday work and longer tasks. Reads and saves notes.", "适合日常工作和较长的任务。可读取和保存笔记。";
    quick_assistant = "Quick assistant", "快捷助手";
    quick_assistant_detail = "For questions and short tasks. Reads your notes, and saves none by itself.", "适合提问和简短的任务。可读取你的笔记，但不会自行保存。";
    starts_new_chat = "Starts a new chat", "将开始新对话";
    default_model = "Default model", "默认模型";

    attach = "Attach", "添加附件";
    attach_files = "Images or files", "图片或文件";
    attach_screenshot = "Screenshot of this tab", "当前标签页截图";
    summarize_page = "Summarize page", "总结页面";
    what_is_sent = "What will be sent", "将要发送的内容";
    outline = "outline", "概要";
    outline_detail = "An outline of this page’s text and controls goes with your message", "此页面文字和控件的概要会随消息一起发送";
    remove(name: &str) = "Remove {name}", "移除 {name}";
    remove_selection = "Remove selection", "移除所选内容";
    selection_on(page: &str) = "A selection on {page}", "“{page}”上的所选内容";
    append_to(title: &str) = "Append to {title}", "追加到 {title}";
    see_selection = "Allow this site", "允许访问此网站";
    see_selection_detail = "Lets the panel see this site’s pages, and what you select in them", "让侧边栏能看到此网站的页面和你选中的内容";
    reading = "Reading…", "正在读取…";
    screenshot = "Screenshot", "截图";
    this_pdf = "This PDF", "此 PDF";

    summarize_this_page = "Summarize this page.", "总结这个页面。";
    about_these_images = "Describe what I attached.", "描述我添加的图片。";
    explain_selection = "Explain the selected text.", "解释所选文字。";
    translate_selection = "Translate the selected text into English, or into Chinese if it is in English.", "把所选文字翻译成中文；如果原文是中文，则翻译成英文。";
    selection_saved(title: &str) = "Saved to knowledge as “{title}”.", "已保存到知识库：“{title}”。";
    selection_not_saved(why: &str) = "Nothing was saved. {why}", "未保存。{why}";

    too_many_attached(limit: usize) = "At most {limit} things can be attached. Remove one first.", "最多只能添加 {limit} 个附件。请先移除一个。";
    file_too_large(name: &str, limit: usize) = "{name} is larger than {limit} MB. Attach a smaller file.", "{name} 超过 {limit} MB。请添加更小的文件。";
    file_too_long(name: &str, thousands: usize) = "{name} has more than {thousands},000 characters. Attach a part of it.", "{name} 超过 {thousands},000 个字符。请只添加其中一部分。";
    file_empty(name: &str) = "{name} is empty.", "{name} 是空文件。";
    attached_for_upload(why: &str) = "{why} As it is, the agent can only upload it.", "{why}目前智能体只能上传它。";
    upload_only = "to upload", "仅供上传";
    upload_only_detail = "The agent is told its name, and can put it into a page if you allow that", "智能体只知道它的名称，经你允许后可将其上传到网页";
    file_unreadable(name: &str) = "{name} could not be read. It may be damaged, or a folder.", "无法读取 {name}。它可能已损坏，或是一个文件夹。";
    image_damaged(name: &str) = "{name} is damaged, and cannot be read as an image.", "{name} 已损坏，无法作为图片读取。";
    attachments_lost(names: &str) = "The browser could not keep what was attached to this draft. Attach it again: {names}", "浏览器未能保留此草稿的附件。请重新添加：{names}";
    pdf_locked(name: &str) = "{name} needs a password. Attach a copy without one.", "{name} 有密码保护。请添加没有密码的副本。";
    pdf_without_text(name: &str) = "{name} holds no text; it may be a scan. Attach a screenshot instead.", "{name} 不含文字，可能是扫描件。请改为添加截图。";

    screenshot_needs_click = "Chrome allows a screenshot only after you click the Greenhouse Bridge icon in the toolbar on this tab. Click it, then try again.", "只有在此标签页上点击工具栏中的 Greenhouse Bridge 图标后，Chrome 才允许截图。请点击后重试。";
    page_protected = "Chrome protects this page from extensions. Switch to an ordinary web page and try again.", "Chrome 不允许扩展程序读取此页面。请切换到普通网页后重试。";
    page_removed(origin: &str) = "You removed access to {origin}. On its tab, choose “Allow this site”.", "你已移除对 {origin} 的访问权限。请在其标签页上选择“允许访问此网站”。";
    page_no_access(origin: &str) = "Chrome has not allowed access to {origin}. Try again and choose Allow.", "Chrome 尚未允许访问 {origin}。请重试并选择“允许”。";
    page_closed = "That tab has been closed.", "该标签页已关闭。";
    page_blocked = "The page is not responding, perhaps because a dialog is open on it. Close that and try again.", "页面没有响应，可能有对话框未关闭。请关闭后重试。";
    page_empty = "This page shows no text. Let it finish loading, or attach a screenshot.", "此页面没有文字。请等待加载完成，或添加截图。";
    page_failed(why: &str) = "The page could not be read. {why}", "无法读取页面。{why}";
}
