//! The cards that ask before an action runs.

ui::messages! {
    allow_once = "Allow once", "允许一次";
    decline = "Decline", "拒绝";
    allow_on_site(host: &str) = "Don’t ask again on {host} in this chat", "本次对话中，在 {host} 上不再询问";
    allow_capability(name: &str) = "Don’t ask again for {name} in this chat", "本次对话中，调用 {name} 时不再询问";
    access_title = "The agent needs access to this site", "智能体需要访问此网站";
    access_detail = "It can then read the site’s pages. Changes still pass your approval, and you can take access back in Settings.", "之后它可以读取该网站的页面。改动仍需经你批准，你也可以随时在设置中收回权限。";
    allow_site = "Allow access", "允许访问";
    capture_title = "The agent wants to see this tab", "智能体想查看此标签页的画面";
    capture_detail = "To allow that, click the Greenhouse Bridge icon in the toolbar. Passwords and card numbers are covered.", "点击工具栏中的 Greenhouse Bridge 图标即可允许。密码和卡号会被遮盖。";
    capture_everywhere_detail = "Chrome allows it for good only with all sites. The agent can then read any tab without asking for access.", "只有允许所有网站，Chrome 才会长期允许截图。之后智能体无需申请即可读取任何标签页。";
    allow_all_sites = "Allow all sites", "允许所有网站";

    quoted(name: &str) = "“{name}”", "“{name}”";
    unnamed(role: &str) = "an unnamed {role}", "未命名的 {role}";
    ask_click(target: &str) = "Click {target}", "点击{target}";
    ask_double_click(target: &str) = "Double-click {target}", "双击{target}";
    ask_right_click(target: &str) = "Right-click {target}", "右键点击{target}";
    ask_middle_click(target: &str) = "Middle-click {target}", "中键点击{target}";
    holding(click: &str, keys: &str) = "{click}, holding {keys}", "按住 {keys} 并{click}";
    ask_type(target: &str) = "Type into {target}", "在{target}中输入";
    ask_select(target: &str) = "Choose in {target}", "在{target}中选择";
    ask_press(key: &str, target: &str) = "Press {key} on {target}", "在{target}上按 {key}";
    ask_drag(target: &str, to: &str) = "Drag {target} to {to}", "把{target}拖到{to}";
    ask_fill = "Fill in a form", "填写表单";
    ask_upload(target: &str) = "Upload to {target}", "上传到{target}";
    ask_save_table(name: &str) = "Save a table to your downloads as “{name}”", "把表格保存到下载文件夹：“{name}”";
    ask_open = "Open a new tab", "打开新标签页";
    ask_navigate(tab: &str) = "Leave “{tab}” for another address", "离开“{tab}”并前往其他地址";
    ask_back(tab: &str) = "Go back from “{tab}”", "从“{tab}”后退";
    ask_forward(tab: &str) = "Go forward from “{tab}”", "从“{tab}”前进";
    ask_reload(tab: &str) = "Reload “{tab}”", "重新加载“{tab}”";
    ask_close(tab: &str) = "Close the tab “{tab}”", "关闭标签页“{tab}”";
    ask_save(title: &str) = "Save “{title}” to knowledge", "把“{title}”保存到知识库";
    ask_append(document: &str) = "Append to the document {document}", "追加到文档 {document}";
    ask_capability(name: &str) = "Run {name}", "运行 {name}";

    file_attached(size: &str) = "{size}, attached by you", "{size}，由你添加";
    file_from(size: &str, host: &str) = "{size}, from {host}", "{size}，来自 {host}";
    table_begins(row: &str) = "It begins: {row}", "表格开头：{row}";
    turns_pages(target: &str) = "Click {target} again and again, to the last page.", "反复点击{target}，直到最后一页。";
    the_page = "the page", "页面";
    at_point(x: f64, y: f64) = "At {x}, {y}", "位置：{x}, {y}";
    to_point(x: f64, y: f64) = "To {x}, {y}", "终点：{x}, {y}";
    then_enter = "Then press Enter.", "然后按回车键。";
    accepts_question = "And choose OK when the page asks:", "并在网页询问以下内容时选择“确定”：";
    question_unseen = "The page has asked nothing yet. If it does, you are shown the question first.", "网页尚未提出询问。如有询问，会先给你过目。";
    answers_with = "With this answer:", "回答为：";
    empty_text = "(empty)", "（空）";
    target_context(text: &str) = "In: {text}", "位于：{text}";
    target_caption(text: &str) = "Shown as: {text}", "显示为：{text}";
    full_text(characters: usize) = "{characters} characters in all. Scroll to read to the end.", "共 {characters} 个字符，请滚动查看全部内容。";
    target_destination(url: &str) = "Leads to: {url}", "指向：{url}";
    scope_personal = "Only you can see it.", "仅你可见。";
    scope_team = "Everyone on your team can see it.", "团队中的所有人都能看到。";

    risk_password = "This is a password or a sign-in code.", "这是密码或登录验证码。";
    risk_payment = "This concerns a payment.", "这涉及付款。";
    risk_submit = "This can submit a form.", "这可能会提交表单。";
    risk_destructive = "This may be hard to undo.", "此操作可能难以撤销。";
    risk_dialog = "This answers a dialog for you.", "这会替你回答对话框。";
    risk_sensitive_host = "This is a sensitive site.", "这是敏感网站。";
    risk_carried(from: &str) = "This carries text that was read on {from}.", "其中含有从 {from} 读取的文字。";
    risk_earlier = "This carries text that was read earlier in this conversation.", "其中含有本次对话早先读取的文字。";
    risk_private = "This carries text from your files, your station or a plugin.", "其中含有来自你的文件、站点或插件的文字。";
    risk_opaque = "This carries a long run of unreadable data.", "其中含有一长串无法辨认的数据。";
    risk_new_site = "This site is new to the conversation.", "本次对话尚未访问过此网站。";
}
