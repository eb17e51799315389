//! Plugins and workflows.

ui::messages! {
    lender_down(station: &str) = "{station} did not list its plugins, so this goes ahead without them. Check that it is running.", "{station} 未能列出插件，本次将不使用它的插件。请确认它正在运行。";
    no_lender = "This goes ahead without plugins. To use them, sign in to your local station as its owner.", "本次将不使用插件。如需使用，请以所有者身份登录本地站点。";
    plugin_broken(plugin: &str, error: &str) = "The plugin {plugin} has an error: {error}", "插件 {plugin} 出错：{error}";

    workflow_named(name: &str) = "Workflow {name}", "工作流 {name}";
    workflow_about(steps: usize, about: &str) = "{steps}-step workflow. {about}", "{steps} 步的工作流。{about}";
    run = "Run", "运行";
    run_finished = "Finished", "已完成";
    step_of(number: usize, total: usize) = "Step {number} of {total}", "第 {number} 步，共 {total} 步";
    steps_done(done: usize, total: usize) = "{done} of {total} done", "已完成 {done} 步，共 {total} 步";
    step_running = "running", "进行中";
    step_done = "done", "已完成";
    step_with(action: &str, detail: &str) = "{action}: {detail}", "{action}：{detail}";
    fill_fields(names: &str) = "Fill in {names}", "填写{names}";
    comma = ", ", "、";
    did_run_workflow(name: &str) = "Ran the workflow {name}", "运行了工作流 {name}";

    stopped_at(number: usize, cause: &str) = "Stopped at step {number}. {cause}", "在第 {number} 步停止。{cause}";
    stopped_while_acting(number: usize) = "Stopped. Step {number} may have happened.", "已停止。第 {number} 步可能已执行。";
    target_within(name: &str, context: &str) = "{name} in “{context}”", "“{context}”中的{name}";
    target_missing(target: &str) = "The page does not have {target}.", "页面上找不到{target}。";
    target_ambiguous(count: usize, target: &str) = "{count} controls on the page could be {target}.", "页面上有 {count} 个控件都可能是{target}。";
    tab_missing(url: &str) = "No tab is open at {url}.", "没有标签页打开 {url}。";
    tab_ambiguous(count: usize, url: &str) = "{count} tabs are open at {url}.", "有 {count} 个标签页打开了 {url}。";
    step_declined = "You declined it.", "你拒绝了这一步。";
    unresolved(names: &str) = "No step was run, because no plugin on offer provides {names}.", "未运行任何步骤：当前可用的插件都不提供 {names}。";
    input_missing(name: &str) = "No step was run, because the input {name} is missing.", "未运行任何步骤：缺少输入 {name}。";
    input_invalid(name: &str) = "No step was run, because the input {name} has the wrong kind of value.", "未运行任何步骤：输入 {name} 的值类型不对。";
    hand_over = "Hand over to the agent", "交给智能体继续";
    finish_workflow(name: &str, number: usize) = "My workflow “{name}” stopped at step {number}. Look at the page and finish it by hand; the steps that are left are attached.", "我的工作流“{name}”在第 {number} 步停止了。请查看页面并逐步完成它，剩余步骤见附件。";

    save_as_workflow = "Save as workflow", "保存为工作流";
    workflow_name = "Workflow name", "工作流名称";
    ask_each_time = "Ask for these on each run", "每次运行时询问这些内容";
    secret_not_saved = "A secret: never saved", "机密内容，不会保存";
    save_workflow = "Save", "保存";
    workflow_saved(command: &str) = "Saved. Type /{command} to run it.", "已保存。输入 /{command} 即可运行。";
    nothing_to_save = "This answer did nothing that a workflow could repeat.", "这条回答没有可供工作流重复的操作。";
    workflow_needs_name = "Give it a name with a letter or a digit.", "请起一个含有文字或数字的名称。";
    workflow_name_taken = "Another workflow has this name. Choose a different one.", "已有同名工作流，请换一个名称。";
    too_many_steps(limit: usize) = "A workflow has at most {limit} steps. Do the task in shorter parts, and save each.", "工作流最多 {limit} 步。请把任务分成几段，分别保存。";
    cannot_save(cause: &str) = "It cannot be saved: {cause}", "无法保存：{cause}";
}
