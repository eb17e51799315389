use schedule::Weekday;

use crate::controls::Words;

ui::messages! {
    title = "Schedules", "定时任务";
    about = "Run a workflow or a prompt at set times, in a tab behind yours, while Chrome is open.", "在 Chrome 打开期间，于设定时间在后台标签页中运行工作流或提示词。";
    add = "Add a schedule", "添加定时任务";
    lacks_permission = "Chrome has not given a permission that these schedules need.", "Chrome 尚未授予这些定时任务所需的权限。";
    allow = "Allow", "允许";
    run_now = "Run now", "立即运行";
    stop = "Stop", "停止";
    pause = "Pause", "暂停";
    resume = "Resume", "恢复";
    edit = "Edit", "编辑";
    delete = "Delete", "删除";
    delete_question = "Delete this schedule?", "要删除这个定时任务吗？";
    dismiss = "Dismiss", "知道了";
    next(moment: &str) = "Next: {moment}", "下次：{moment}";
    paused = "Paused", "已暂停";
    waiting = "Waiting for you in the side panel", "正在侧边栏等你确认";
    daily = "Daily", "每天";
    unattended = "Steps approved", "步骤已批准";
    asks = "Writes wait for you", "写入操作需等你确认";
    lapsed = "The workflow has changed since you approved it, so its writes wait for you. Edit the schedule to approve the new steps.", "工作流在你批准之后有改动，因此写入操作需等你确认。编辑此定时任务即可批准新的步骤。";

    runs = "Latest runs", "最近的运行";
    running = "Running", "运行中";
    finished = "Finished.", "已完成。";
    failed(cause: &str) = "Failed. {cause}", "失败。{cause}";
    missed = "Missed: Chrome was closed, or the computer was asleep.", "已错过：Chrome 未打开，或电脑处于睡眠状态。";
    missed_many(count: usize) = "Missed {count} times: Chrome was closed, or the computer was asleep.", "已错过 {count} 次：Chrome 未打开，或电脑处于睡眠状态。";
    skipped = "Skipped: the run before it had not ended.", "已跳过：上一次运行尚未结束。";
    cut_short = "Cut short: Chrome quit or stopped the extension. Some of it may have happened.", "已中断：Chrome 退出或停止了扩展。部分操作可能已执行。";
    stopped = "Stopped by you.", "已由你停止。";
    undelivered(cause: &str) = " Not sent to the channel: {cause}", "未能发送到频道：{cause}";
    workflow_gone = "Its workflow was deleted or renamed.", "其工作流已被删除或重命名。";
    needs_secret = "The workflow asks for a secret, and a schedule stores none.", "此工作流需要机密内容，而定时任务不保存机密。";
    no_start_page = "The workflow does not say which page it begins on. Set that in its editor.", "此工作流未指定起始页面。请在其编辑器中设置。";
    station_down = "The station could not be reached.", "无法连接站点。";
    signed_out = "You are not signed in to its station.", "你尚未登录其站点。";
    no_answer = "The agent did not finish its answer.", "智能体未完成回答。";
    at_step(number: usize, cause: &str) = "Step {number}: {cause}", "第 {number} 步：{cause}";

    form = "Schedule", "定时任务";
    name = "Schedule name", "定时任务名称";
    work = "What to run", "运行内容";
    prompt = "A prompt", "提示词";
    prompt_text = "Prompt to send", "要发送的提示词";
    prompt_hint(station: &str) = "It goes to {station}. Each write waits for you on a card, also in Auto and on YOLO sites.", "将发送到 {station}。每次写入都需你在卡片上确认，自动模式和 YOLO 网站也不例外。";
    starts_at(url: &str) = "Begins at {url}", "起始页面：{url}";
    approve = "Run these steps without asking", "无需询问即运行这些步骤";
    approve_hint = "Only these steps, with these inputs. Passwords, payments, uploads, sensitive or other sites, and text from another site still wait for you.", "仅限这些步骤和这些输入。密码、付款、上传、敏感网站或其他网站，以及来自其他网站的文字仍需你确认。";
    days = "Days", "日期";
    times = "Times, such as 09:00, 17:30", "时间，例如 09:00, 17:30";
    notify = "Notify me of each result", "每次有结果时通知我";
    channel = "Send each result to", "将每次结果发送到";
    no_channel = "No channel", "不发送";
    needs_name = "Give it a name of up to 64 characters.", "请起一个不超过 64 个字符的名称。";
    name_taken = "Another schedule has this name.", "已有同名的定时任务。";
    needs_prompt(limit: usize) = "Write a prompt of up to {limit} characters.", "请填写不超过 {limit} 个字符的提示词。";
    needs_station = "A prompt needs a station. Sign in to one first.", "提示词需要站点，请先登录。";
    needs_input(label: &str) = "Fill in “{label}”.", "请填写“{label}”。";
    no_day = "Choose at least one day.", "请至少选择一天。";
    no_time = "Give at least one time.", "请至少填写一个时间。";
    not_a_time(text: &str) = "“{text}” is not a time. Write it like 09:00 or 17:30.", "“{text}”不是有效的时间，请写成 09:00 或 17:30。";
    too_many_times(limit: usize) = "A schedule has at most {limit} times a day.", "一个定时任务每天最多 {limit} 个时间。";
    too_many(limit: usize) = "There can be at most {limit} schedules.", "最多只能有 {limit} 个定时任务。";
    refused = "Chrome did not give the permission, so the schedule was not saved.", "Chrome 未授予权限，因此未保存此定时任务。";

    mon = "Mon", "周一";
    tue = "Tue", "周二";
    wed = "Wed", "周三";
    thu = "Thu", "周四";
    fri = "Fri", "周五";
    sat = "Sat", "周六";
    sun = "Sun", "周日";
}

pub fn day(day: Weekday) -> Words {
    [mon, tue, wed, thu, fri, sat, sun][day as usize]
}
