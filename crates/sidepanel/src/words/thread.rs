//! Questions, answers, and the ways that an answer can go wrong.

ui::messages! {
    conversation = "Conversation", "对话";
    greeting = "How can I help with this page?", "需要我帮你处理这个页面吗？";
    greeting_detail = "Select some text and ask about it, or say what you want done.", "选中一段文字来提问，或直接说出你想做的事。";
    you = "You", "你";
    agent = "Agent", "智能体";
    to_latest = "Go to the latest message", "跳到最新消息";
    status_answering = "Answering", "正在回答";
    status_answered = "Answer complete", "回答完毕";
    status_asking = "An action waits for your approval, just before the message box", "有一项操作等待你批准，位于消息框之前";

    copy = "Copy", "复制";
    copied = "Copied", "已复制";
    edit = "Edit message", "编辑消息";
    edit_replaces = "Sending replaces everything after this message.", "发送后，此消息之后的内容都会被替换。";
    resend = "Resend", "重新发送";
    regenerate = "Regenerate", "重新生成";
    asked_anew = "Replacing the answer could have deleted other messages, so the question was sent again instead.", "替换回答可能会删除其他消息，因此改为重新发送了问题。";
    changed_elsewhere = "The conversation had changed on the station, perhaps in another window. It is shown as it is now, with your question as a new message.", "站点上的这段对话已有变化，可能来自另一个窗口。现已显示最新内容，你的问题已作为新消息发送。";
    asked_without(names: &str) = "This time the question went without: {names}. To include that, attach or select it and regenerate.", "这次提问没有附带：{names}。如需包含，请重新添加或选中后再重新生成。";
    edit_unanswered = "Your edit got no answer, so nothing was replaced. It is back in its box.", "你的修改没有得到回答，原有内容未被替换。修改后的文字已放回编辑框。";
    earlier_kept = "Nothing was replaced.", "原有内容未被替换。";
    earlier_deleted = "This station deleted the earlier answer before it asked the model. Copy what you need of it now.", "此站点在询问模型前已删除原有回答。请现在复制你需要的内容。";
    reasoning = "Reasoning", "思考过程";
    attached_image = "Attached image", "附带的图片";
    image_unavailable = "The image is not available.", "图片不可用。";

    sources = "Sources", "来源";
    rows(count: u64) = "Rows: {count}", "{count} 行";
    open_conversation = "Open this conversation", "打开此对话";
    in_knowledge = "Open in knowledge", "在知识库中打开";
    export_expired = "The station no longer has this file. Ask for it to be exported again.", "站点上已没有此文件。请让智能体重新导出。";
    submit = "Submit", "提交";
    optional(label: &str) = "{label} (optional)", "{label}（选填）";
    answer_needed(label: &str) = "“{label}” needs an answer.", "请回答“{label}”。";

    conversation_gone = "That conversation is no longer on the station. This is a new one.", "站点上已没有那段对话。这是一段新对话。";
    later_messages_shortened = "After the first 100 messages, this station gives only the first 1,000 characters of each. Its web app has the rest.", "对于第 100 条之后的消息，此站点只提供每条的前 1,000 个字符。完整内容请在其网页版查看。";
    later_messages_missing(why: &str) = "The later messages of this conversation could not be fetched. {why}", "无法获取此对话后面的消息。{why}";

    stopped = "Stopped", "已停止";
    go_on = "Continue", "继续";
    answer_unfinished = "The agent stopped before the task was done.", "智能体在任务完成前停了下来。";
    tokens(count: &str) = "{count} tokens", "{count} 个词元";
    tokens_detail = "Read and written by the model in this turn", "本轮模型读取和生成的总量";
    answer_cut = "This answer was cut off before it finished.", "此回答在完成前被中断。";
    unanswered = "This question has no answer.", "此问题没有得到回答。";
    station_stopped = "The station was shut down during this answer. Retry once it is running.", "回答过程中站点被关闭。请在站点运行后重试。";
    station_silent = "Timed out: the station stopped responding during this answer. Check the station and your network, then retry.", "已超时：回答过程中站点停止了响应。请检查站点和网络后重试。";
    answer_empty = "The model gave no answer. Retry, or put the question another way.", "模型没有给出回答。请重试，或换个问法。";
    answer_too_long = "The answer was cut at the model’s length limit. Ask it to continue.", "回答达到了模型的长度上限。可以让它继续。";
    answer_failed = "The answer failed. Retry, and if it fails again, check the station’s model.", "回答失败。请重试；如果仍然失败，请检查站点的模型。";
    no_model = "The station has no model. Its owner can choose one in Options.", "站点没有配置模型。其所有者可在设置页中选择。";
    model_down = "The station cannot reach its model. Start the model’s server, then retry.", "站点无法连接模型。请启动模型服务后重试。";
    not_a_model = "The station’s model address is not a model API. Correct it, then retry.", "站点的模型地址不是模型接口。请更正后重试。";
    model_key = "The model’s server refused the station’s key. Correct it, then retry.", "模型服务拒绝了站点的密钥。请更正后重试。";
    model_busy = "The model is overloaded or rate-limited. Wait a little, then retry.", "模型繁忙或已被限流。请稍后重试。";
    station_storage = "The station could not store this turn. Check its disk, then retry.", "站点无法保存本轮对话。请检查其磁盘后重试。";
    line_too_long(limit: usize) = "The station sent an event larger than {limit} MB.", "站点发送了超过 {limit} MB 的事件。";
    notice_no_tools = "This model cannot call tools, so it can chat but not act on pages. Give the station a model that can.", "此模型不能调用工具，因此只能聊天，不能操作页面。请为站点换一个支持工具的模型。";
    notice_trimmed = "This is more than the model’s context holds, so it did not see all of it.", "内容超出了模型的上下文长度，模型未能看到全部内容。";
    notice_cut(names: &str) = "This is more than the model’s context holds, so it saw only the beginning of: {names}", "内容超出了模型的上下文长度，以下内容模型只看到了开头部分：{names}";
    notice_no_images = "This model does not take images, so it answered without them.", "此模型不支持图片，因此回答时没有参考图片。";
}
