//! Each failure in words, with the next step.

use client::ApiError;
use extension_state::{address::AddressError, api_error::Denial};

mod words {
    crate::messages! {
        unreachable = "Cannot reach the station. Check its address, that it is running, and your network.",
            "无法连接到站点。请检查地址是否正确、站点是否在运行，以及网络是否正常。";
        timed_out = "The station did not answer in time. Try again in a moment.",
            "站点响应超时，请稍后重试。";
        no_permission = "Chrome has not allowed access to this station. Allow it when Chrome asks, or with “Allow access” in Options.",
            "Chrome 尚未允许访问此站点。请在 Chrome 询问时允许，或在设置页点击“允许访问”。";
        signed_out = "You are signed out of this station. Sign in to continue.",
            "你已退出此站点，请登录后继续。";
        wrong_password = "Wrong email or password. Check both and try again.", "邮箱或密码错误，请核对后重试。";
        wrong_password_or_capitals = "Wrong email or password. Check both and try again; capitals count in the email too.",
            "邮箱或密码错误，请核对后重试。邮箱同样区分大小写。";
        no_accounts = "This station has no account yet. If it runs on this computer, pair with a code. Otherwise make one there with “bridge-station user add”.",
            "此站点还没有任何账号。如果它运行在本机，请使用配对码；否则请在其所在机器上用“bridge-station user add”创建账号。";
        account_disabled = "This account is disabled. Ask the station’s owner to enable it.", "此账号已被停用，请联系站点所有者启用。";
        password_changed = "You were signed out because this account’s password was changed. Sign in with the new one.",
            "此账号的密码已被修改，因此你已退出登录。请使用新密码登录。";
        wrong_code = "That is not the code in the station’s terminal. Check it and try again.", "这不是站点终端中显示的配对码，请核对后重试。";
        code_ended = "That code has expired, or has been used or tried too often. Pair again for a new one.",
            "该配对码已过期、已被使用或尝试次数过多。请重新配对以获取新的配对码。";
        no_pairing = "This station does not pair with a code. Sign in with an email and a password.", "此站点不支持配对码，请使用邮箱和密码登录。";
        too_new = "This server is Greenhouse 1.0 or later, which is too new for this extension. It ignores the page that you ask about and the request to leave its own writing tools out, so they could write with no card. The extension does not sign in to it. Use Greenhouse 0.6, or bridge-station.",
            "此服务器是 Greenhouse 1.0 或更高版本，对本扩展来说太新了。它会忽略你所询问的网页，也会忽略停用其自带写入工具的请求，因此这些工具可能不经确认就写入。本扩展不会登录此服务器。请改用 Greenhouse 0.6 或 bridge-station。";
        wait_seconds(seconds: u64) = "Too many requests. Try again in {seconds} s.",
            "请求过于频繁，请在 {seconds} 秒后重试。";
        wait_minutes(minutes: u64) = "Too many requests. Try again in {minutes} minutes.",
            "请求过于频繁，请在 {minutes} 分钟后重试。";
        wait_a_while = "Too many requests. Wait a little and try again.",
            "请求过于频繁，请稍后重试。";
        limit_reached(message: &str) = "The station’s rate limit or quota was reached: “{message}” Try again later, or ask its administrator.",
            "已达到站点的频率或用量上限：“{message}”请稍后重试，或联系站点管理员。";
        not_found = "The station could not find that. It may have been deleted, or this station may not offer it.",
            "站点上找不到该内容。它可能已被删除，或此站点不支持该功能。";
        not_a_station = "Something answered at this address, but it is not a Greenhouse station. Check the address and the port.",
            "该地址有响应，但它不是 Greenhouse 站点。请检查地址和端口。";
        redirected = "This address redirects elsewhere, and your sign-in is never passed on. Use the station’s final address, often the https:// one.",
            "该地址会跳转到别处，而登录信息不会随之转发。请使用站点的最终地址（通常以 https:// 开头）。";
        too_large(limit_mib: usize) = "The station’s reply is over the limit of {limit_mib} MiB. Ask for less at a time.",
            "站点的响应超过了 {limit_mib} MiB 的上限，请缩小请求范围。";
        too_many_turns(limit: usize) = "{limit} tasks are running on this station, which is the limit. Wait for one to end, or stop one.",
            "此站点上已有 {limit} 个任务在运行，达到上限。请等待其中一个结束，或停止一个。";
        refused(cause: &str) = "The station refused the request ({cause}). If that is unexpected, ask its administrator.",
            "站点拒绝了请求（{cause}）。如有疑问，请联系站点管理员。";
        failed(cause: &str) = "The station had an error ({cause}). Try again; if it lasts, check the station’s log.",
            "站点出错（{cause}）。请重试；若持续出现，请查看站点日志。";
        storage_full = "The extension’s storage is full. Delete some saved prompts or workflows in Settings, and try again.",
            "扩展程序的存储空间已满。请在设置中删除一些提示词或工作流，然后重试。";
        browser(cause: &str) = "Chrome could not do that ({cause}). Try again, or reload the extension.",
            "Chrome 未能完成操作（{cause}）。请重试，或重新加载扩展程序。";
        no_address = "Enter the station’s address, such as greenhouse.example.com.",
            "请输入站点地址，例如 greenhouse.example.com。";
        wrong_scheme(scheme: &str) = "A station’s address starts with https:// or http://, not {scheme}://.",
            "站点地址应以 https:// 或 http:// 开头，而不是 {scheme}://。";
        user_info = "A station’s address has no “@”. Enter only the host and the port.",
            "站点地址中不应含有“@”，请只填写主机名和端口。";
        malformed = "That is not a valid address. Enter one like greenhouse.example.com or 192.168.1.20:3000.",
            "地址无效。请输入形如 greenhouse.example.com 或 192.168.1.20:3000 的地址。";
    }
}

pub fn explain(error: &ApiError) -> String {
    match error {
        ApiError::Unreachable => words::unreachable().into(),
        ApiError::TooManyTurns { limit } => words::too_many_turns(*limit),
        ApiError::TimedOut => words::timed_out().into(),
        ApiError::NoPermission => words::no_permission().into(),
        ApiError::SignedOut => words::signed_out().into(),
        ApiError::WrongPassword { minds_capitals } => match minds_capitals {
            true => words::wrong_password_or_capitals().into(),
            false => words::wrong_password().into(),
        },
        ApiError::Denied(denial) => match denial {
            Denial::NoAccounts => words::no_accounts(),
            Denial::AccountDisabled => words::account_disabled(),
            Denial::PasswordChanged => words::password_changed(),
            Denial::WrongCode => words::wrong_code(),
            Denial::CodeEnded => words::code_ended(),
            Denial::TooNew => words::too_new(),
        }
        .into(),
        ApiError::NoPairing => words::no_pairing().into(),
        ApiError::RateLimited {
            wait_seconds,
            message,
        } => match (wait_seconds, message) {
            (Some(seconds @ ..=90), _) => words::wait_seconds(*seconds),
            (Some(seconds), _) => words::wait_minutes(seconds.div_ceil(60)),
            (None, Some(message)) => words::limit_reached(message),
            (None, None) => words::wait_a_while().into(),
        },
        ApiError::NotFound => words::not_found().into(),
        ApiError::NotAStation => words::not_a_station().into(),
        ApiError::Redirected => words::redirected().into(),
        ApiError::TooLarge { limit_mib } => words::too_large(*limit_mib),
        ApiError::Refused { status, message } => {
            let cause = match message.trim_end_matches('.') {
                "" => format!("HTTP {status}"),
                message => format!("{status}: {message}"),
            };
            if *status >= 500 {
                words::failed(&cause)
            } else {
                words::refused(&cause)
            }
        }
        ApiError::Browser(cause) if cause.ends_with(chrome::QUOTA_EXCEEDED) => {
            words::storage_full().into()
        }
        ApiError::Browser(cause) => words::browser(cause),
    }
}

pub fn explain_address(error: &AddressError) -> String {
    match error {
        AddressError::Empty => words::no_address().into(),
        AddressError::Scheme(scheme) => words::wrong_scheme(scheme),
        AddressError::UserInfo => words::user_info().into(),
        AddressError::Malformed => words::malformed().into(),
    }
}
