//! The words and hosts that raise signals, in English and Chinese.

use crate::Host;

const DESTRUCTIVE: &str = "delete, remove, erase, destroy, discard, trash, wipe, purge, clear all, \
    reset, terminate, revoke, deactivate, disable, uninstall, unsubscribe, cancel account, \
    cancel subscription, cancel order, cancel plan, cancel membership, cancel booking, \
    close account, pay, buy, purchase, checkout, check out, place order, order now, \
    complete order, make payment, book now, subscribe, donate, transfer, wire, withdraw, refund, \
    sell, publish, unpublish, post, send, deploy, merge, approve, authorize, authorise, confirm, \
    grant, ban, 删除, 刪除, 移除, 清空, 清除, 销毁, 銷毀, 注销, 註銷, 重置, 撤销, 撤銷, 停用, 解绑, 退订, \
    取消订单, 取消订阅, 支付, 付款, 购买, 購買, 下单, 下單, 结算, 结账, 結帳, 转账, 转帐, 轉帳, 轉賬, 汇款, 匯款, \
    提现, 提現, 充值, 退款, 卖出, 发布, 發布, 發佈, 发表, 發表, 发送, 發送, 部署, 授权, 授權, 批准, 确认, 確認";

const SUBMISSION: &str = "submit, sign in, log in, login, sign up, 提交, 登录, 登入, 注册";

/// Beside a card's own fields, which are secret.
const PAYMENT: &str = "cc, cardholder, card holder, name on card, expiry, expiration date, iban, bic, \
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
    mentions(name, DESTRUCTIVE)
}

pub fn is_submission(name: &str) -> bool {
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

/// English phrases match whole words, so "Display" does not say "pay". Chinese has no spaces.
fn mentions(text: &str, phrases: &str) -> bool {
    let words = words(text);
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
