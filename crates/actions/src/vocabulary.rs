//! The words and hosts that raise signals, in English and Chinese.

use crate::Host;

const REMOVING: &str = "delete, remove, erase, destroy, discard, trash, wipe, purge, clear all, \
    reset, terminate, revoke, deactivate, disable, uninstall, unsubscribe, unpublish, ban, \
    cancel account, cancel subscription, cancel order, cancel plan, cancel membership, \
    cancel booking, close account, 删除, 刪除, 移除, 清空, 清除, 销毁, 銷毀, 注销, 註銷, 重置, 撤销, 撤銷, \
    停用, 解绑, 退订, 取消订单, 取消订阅";

const COMMITTING: &str = "pay, buy, purchase, checkout, check out, place order, order now, \
    complete order, make payment, book now, subscribe, donate, transfer, wire, withdraw, refund, \
    sell, publish, post, send, deploy, merge, approve, authorize, authorise, confirm, grant, \
    支付, 付款, 购买, 購買, 下单, 下單, 结算, 结账, 結帳, 转账, 转帐, 轉帳, 轉賬, 汇款, 匯款, \
    提现, 提現, 充值, 退款, 卖出, 发布, 發布, 發佈, 发表, 發表, 发送, 發送, 部署, 授权, 授權, 批准, 确认, 確認";

/// In these, such a word names a thing, or changes only the view.
const HARMLESS: &str = "post code, post office, post box, post town, post title, next post, \
    previous post, read post, view post, edit post, new post, purchase orders, purchase history, \
    purchase date, transfer history, refund policy, pay slip, pay slips, pay period, check out date, \
    checkout date, merge requests, how to pay, how to buy, go to checkout, proceed to checkout, \
    clear all filters, reset filter, reset filters, reset all filters, remove filter, remove filters, \
    reset search, reset zoom, reset view, remove format, remove formatting, 清除筛选, 重置筛选, 清空筛选, \
    清除搜索, 清除格式, 发布时间, 发布日期, 发送时间, 购买记录, 支付方式, 付款方式, 退款政策, 已发送";

/// The same, on something that is ticked or chosen. On a button these would do what they say.
const HARMLESS_CHOICES: &str = "send me, i confirm, by post, bank transfer, wire transfer, \
    blog post, purchase order, pay later, pay on delivery, 我确认, 银行转账, 货到付款";

const SUBMISSION: &str = "submit, 提交";
/// These raise no signal, but a card that asks about one shows the fields around it.
const SAVING: &str =
    "save, apply, update, create, continue, finish, done, ok, 保存, 确定, 完成, 继续";
const SIGNING_IN: &str = "sign in, log in, login, sign up, 登录, 登入, 注册";

/// Beside a card's own fields, which are secret.
const PAYMENT: &str = "cc name, cc type, cc month, cc year, cc expiry, \
    cardholder, card holder, name on card, expiry, expiration date, iban, bic, \
    swift, sort code, routing number, account number, transaction amount, 银行卡, 銀行卡, 有效期, 持卡人";

/// A label of the host that is one of these, or has one between hyphens.
const SENSITIVE_LABELS: &[&str] = &[
    "account", "accounts", "auth", "billing", "checkout", "console", "login", "logon", "oauth",
    "passport", "pay", "payment", "payments", "signin", "sso", "wallet",
];

/// Hosts whose names do not give them away. Each covers its subdomains.
const SENSITIVE_DOMAINS: &str = "1password.com abchina.com adyen.com alipay.com aliyun.com \
    americanexpress.com appleid.apple.com auth0.com aws.amazon.com barclays.co.uk binance.com \
    bitwarden.com boc.cn capitalone.com ccb.com chase.com citi.com cloud.digitalocean.com \
    cloud.google.com cloud.tencent.com cmbchina.com coinbase.com dash.cloudflare.com \
    admin.google.com admin.microsoft.com entra.microsoft.com fidelity.com hsbc.co.uk hsbc.com \
    hsbc.com.hk icbc.com.cn klarna.com kraken.com lastpass.com monzo.com myaccount.google.com \
    n26.com natwest.com okta.com onelogin.com paypal.com portal.azure.com revolut.com \
    robinhood.com santander.co.uk santander.com schwab.com squareup.com stripe.com tenpay.com \
    unionpay.com vanguard.com venmo.com wellsfargo.com wise.com";

pub fn is_destructive(name: &str) -> bool {
    let words = without(words(name), HARMLESS);
    holds(&words, REMOVING) || holds(&words, COMMITTING)
}

/// For the label of a toggle or of an option.
pub fn is_destructive_choice(label: &str) -> bool {
    is_destructive(&without(words(label), HARMLESS_CHOICES))
}

pub fn is_removal(name: &str) -> bool {
    holds(&without(words(name), HARMLESS), REMOVING)
}

pub fn is_submission(name: &str) -> bool {
    mentions(name, SUBMISSION) || mentions(name, SIGNING_IN)
}

pub fn may_send_fields(name: &str) -> bool {
    is_submission(name) || is_destructive(name) || mentions(name, SAVING)
}

/// A link that says "Sign in" leads to the form, and does not send it.
pub fn is_submission_by_link(name: &str) -> bool {
    mentions(name, SUBMISSION)
}

pub fn is_payment(labels: &str) -> bool {
    mentions(labels, PAYMENT)
}

pub fn is_sensitive(host: &Host, added: &[String]) -> bool {
    let name = host.name().trim_end_matches('.');
    let is_under = |domain: &str| {
        name.strip_suffix(domain)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    // People add a site as they know it: a bare name, a wildcard or a pasted URL.
    let mut added = added.iter().filter_map(|entry| {
        Host::of_url(entry).or_else(|| {
            Host::of_url(&format!(
                "http://{}",
                entry.trim().trim_start_matches(['*', '.'])
            ))
        })
    });
    name.split(['.', '-'])
        .any(|label| label.contains("bank") || SENSITIVE_LABELS.contains(&label))
        || SENSITIVE_DOMAINS.split(' ').any(is_under)
        || added.any(|entry| is_under(entry.name().trim_start_matches("www.")))
}

fn mentions(text: &str, phrases: &str) -> bool {
    holds(&words(text), phrases)
}

/// A word is left in each one's place, so that its neighbours do not join into a phrase.
fn without(words: String, phrases: &str) -> String {
    phrases
        .split(", ")
        .fold(words, |words, phrase| match phrase.is_ascii() {
            true => words.replace(&format!(" {phrase} "), " x "),
            false => words.replace(phrase, " x "),
        })
}

/// English phrases match whole words, so "Display" does not say "pay". Chinese has no spaces.
fn holds(words: &str, phrases: &str) -> bool {
    let joined = words.replace(' ', "");
    phrases.split(", ").any(|phrase| match phrase.is_ascii() {
        true => words.contains(&format!(" {phrase} ")),
        false => joined.contains(phrase),
    })
}

pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
    )
}

/// Lower-case words between single spaces, with `camelCase` split and fillers dropped.
fn words(text: &str) -> String {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in text.chars().filter(|c| !is_invisible(*c)) {
        if (previous.is_lowercase() && c.is_uppercase()) || previous.is_ascii() != c.is_ascii() {
            spaced.push(' ');
        }
        spaced.extend(if c.is_alphabetic() { c } else { ' ' }.to_lowercase());
        previous = c;
    }
    let kept: Vec<_> = spaced
        .split_whitespace()
        .filter(|w| !["my", "your", "the", "this", "a"].contains(w))
        .collect();
    format!(" {} ", kept.join(" "))
}
