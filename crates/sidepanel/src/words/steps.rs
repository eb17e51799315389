//! Tool calls: `did_*` for one that was done, `try_*` for one under way or not done.

ui::messages! {
    steps = "Steps", "步骤";
    earlier_steps(count: usize) = "Show {count} earlier", "显示之前的 {count} 步";
    plan_progress(done: usize, all: usize) = "Plan: {done} of {all} done", "计划：已完成 {done}/{all}";
    not_done = "not done", "未完成";
    may_have_happened = "may have happened", "可能已执行";

    did_click(name: &str, host: &str) = "Clicked {name} on {host}", "在 {host} 上点击了 {name}";
    did_type(name: &str, host: &str) = "Typed into {name} on {host}", "在 {host} 的 {name} 中输入了内容";
    did_select(name: &str, host: &str) = "Chose in {name} on {host}", "在 {host} 的 {name} 中做了选择";
    did_hover(name: &str, host: &str) = "Pointed at {name} on {host}", "在 {host} 上指向了 {name}";
    did_drag(name: &str, host: &str) = "Dragged {name} on {host}", "在 {host} 上拖动了 {name}";
    did_press(key: &str, host: &str) = "Pressed {key} on {host}", "在 {host} 上按了 {key}";
    did_fill = "Filled in a form", "填写了表单";
    did_upload(name: &str, host: &str) = "Uploaded {name} to {host}", "把 {name} 上传到了 {host}";
    did_download(done: &str, names: &str) = "{done}, which downloaded {names}", "{done}，下载了 {names}";
    did_save_table(name: &str, rows: usize) = "Saved {rows} rows as {name}", "把 {rows} 行保存为 {name}";
    did_screenshot(host: &str) = "Took a screenshot of {host}", "截取了 {host} 的画面";
    did_read_file(name: &str) = "Read {name}", "阅读了 {name}";
    did_read(host: &str) = "Read a page on {host}", "阅读了 {host} 上的页面";
    did_look(host: &str) = "Looked at the controls on {host}", "查看了 {host} 上的控件";
    did_open(host: &str) = "Opened {host} in a new tab", "在新标签页中打开了 {host}";
    did_navigate(host: &str) = "Went to {host}", "前往了 {host}";
    did_switch(host: &str) = "Switched to {host}", "切换到了 {host}";
    did_close = "Closed a tab", "关闭了一个标签页";
    did_list_tabs = "Listed the open tabs", "列出了打开的标签页";
    did_scroll = "Scrolled", "滚动了页面";
    did_wait = "Waited for the page", "等待了页面";
    did_hand_over = "Waited for you", "等待了你的操作";
    did_plan = "Updated the plan", "更新了计划";
    did_more_tools = "Asked for more tools", "请求了更多工具";
    did_save = "Saved to knowledge", "已保存到知识库";
    did_search(query: &str) = "Searched knowledge for “{query}”", "在知识库中搜索了“{query}”";
    did_consult = "Consulted knowledge", "查阅了知识库";
    did_ask = "Asked you some questions", "向你提了几个问题";
    did_use(tool: &str) = "Used {tool}", "使用了 {tool}";

    try_click = "Click", "点击";
    try_type = "Type", "输入";
    try_select = "Choose", "选择";
    try_hover = "Point", "悬停";
    try_drag = "Drag", "拖动";
    try_press = "Press a key", "按键";
    try_fill = "Fill in a form", "填写表单";
    try_upload = "Upload", "上传";
    try_save_table = "Save a table", "保存表格";
    try_screenshot = "Take a screenshot", "截图";
    try_read = "Read the page", "阅读页面";
    try_look = "Look at the controls", "查看控件";
    try_open = "Open a tab", "打开标签页";
    try_navigate = "Go to a page", "前往页面";
    try_switch = "Switch tabs", "切换标签页";
    try_close = "Close a tab", "关闭标签页";
    try_list_tabs = "List the open tabs", "列出标签页";
    try_scroll = "Scroll", "滚动";
    try_wait = "Wait", "等待";
    try_hand_over = "Wait for you", "等待你的操作";
    try_plan = "Update the plan", "更新计划";
    try_save = "Save to knowledge", "保存到知识库";
    try_search = "Search knowledge", "搜索知识库";
}
