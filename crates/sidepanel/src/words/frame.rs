//! The header, and the screens around a conversation.

ui::messages! {
    welcome = "Chat about the page in front of you, and let an agent work in your tabs. You approve what it changes.", "就眼前的页面提问，让智能体在你的标签页里办事。它要做的改动由你批准。";
    connect_a_station = "Connect a station", "连接站点";
    sign_in_again = "Sign in to continue", "登录以继续";
    settings = "Settings", "设置";
    new_chat = "New chat", "新对话";
    history = "History", "历史记录";
    knowledge = "Knowledge", "知识库";
    loading = "Loading…", "正在加载…";
    retry = "Retry", "重试";
    cancel = "Cancel", "取消";
    dismiss = "Dismiss", "关闭";

    station_up(name: &str) = "Station: {name}, connected", "站点：{name}，已连接";
    station_down(name: &str) = "Station: {name}, unreachable", "站点：{name}，无法连接";
    station_unknown(name: &str) = "Station: {name}", "站点：{name}";
    signed_out = "Signed out", "未登录";
    manage_stations = "Manage stations", "管理站点";

    automation(mode: &str) = "Automation: {mode}", "自动化：{mode}";
    automation_with_grants(mode: &str, count: usize) = "Automation: {mode}, with {count} allowed in this chat", "自动化：{mode}，本次对话中已允许 {count} 项";
    tasks(count: usize, waiting: usize) = "Tasks: {count}, of which {waiting} waiting for you", "任务：{count} 个，其中 {waiting} 个等待你确认";
    task_waiting = "Waiting for you", "等待你确认";
    task_running = "Running", "进行中";
    task_unfinished = "Ended unfinished", "已结束，未完成";
    task_done = "Done", "已完成";
    granted_site(host: &str) = "Not asking on {host}", "在 {host} 上不再询问";
    granted_capability(name: &str) = "Not asking for {name}", "调用 {name} 时不再询问";
    granted_to_client(name: &str) = "For {name}. Select to be asked again.", "适用于 {name}。点选即可恢复询问。";
    granted_detail = "In this chat. Select to be asked again.", "仅限本次对话。点选即可恢复询问。";
    mode_ask = "Ask", "询问";
    mode_ask_detail = "Asks before every click and keystroke.", "每次点击和输入前都先询问。";
    mode_auto = "Auto", "自动";
    mode_auto_detail = "Asks only for risky steps: passwords, payments, submitting, deleting.", "只在密码、付款、提交、删除等有风险的步骤前询问。";
    yolo = "YOLO", "YOLO";
    yolo_on(host: &str) = "YOLO on {host}", "在 {host} 上开启 YOLO";
    yolo_detail = "Never asks on this site, even for risky steps.", "在此网站上从不询问，有风险的步骤也不例外。";

    back_to_chat = "Back to the chat", "返回对话";
    search_history = "Search conversations", "搜索对话";
    no_conversations = "No conversations yet.", "还没有对话。";
    nothing_found = "Nothing matches that search.", "没有匹配的结果。";
    show_more = "Show more", "显示更多";
    untitled = "Untitled", "未命名";
    actions_for(title: &str) = "Actions for {title}", "“{title}”的操作";
    rename = "Rename", "重命名";
    pin = "Pin", "置顶";
    unpin = "Unpin", "取消置顶";
    pinned = "Pinned", "已置顶";
    export_markdown = "Export as Markdown", "导出为 Markdown";
    export_json = "Export as JSON", "导出为 JSON";
    export_attached = "Asked with:", "提问时附带：";
    export_image_left_out = "An image was attached here. It is not in this file.", "此处附有一张图片，未包含在本文件中。";
    export_unfinished = "This answer did not finish.", "此回答未完成。";
    export_lacks_images(count: usize) = "Images are left out of the export ({count}). The file marks where each was.", "导出的文件不含图片（{count} 张），文件中标出了它们的位置。";
    delete = "Delete", "删除";
    deleted(title: &str) = "Deleted “{title}”", "已删除“{title}”";
    undo = "Undo", "撤销";
    restoring_later(why: &str) = "The conversation is kept, and will be listed again once the station answers. {why}", "对话会保留，站点恢复响应后将重新列出。{why}";

    search_knowledge = "Search knowledge", "搜索知识库";
    edit_note = "Edit", "编辑";
    save_note = "Save", "保存";
    note_title = "Title", "标题";
    note_text = "Text", "内容";
    delete_note_question = "Delete this note for good?", "要永久删除这条笔记吗？";
    no_documents = "Nothing is saved yet. Ask the agent to save a note.", "还没有保存任何内容。可以让智能体保存一条笔记。";
    best_matches_only = "These are the best matches. Add a word to find others.", "以上是最匹配的结果。可添加关键词以查找其他内容。";
    all_documents = "All documents", "全部文档";
    append_to_this = "Append to this document", "追加到此文档";
}
