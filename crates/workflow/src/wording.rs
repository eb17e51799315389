//! How a page's words say that something went wrong, or went well.

/// Hardly ever part of an instruction or a warning.
const FAILURE: &str = "error, errors, failed, failure, went wrong, invalid, not valid, isn't valid, \
    incorrect, could not, couldn't, unable to, try again, denied, refused, rejected, declined, \
    forbidden, unauthorized, unauthorised, not saved, not sent, has expired, session expired, \
    timed out, there is a problem, there was a problem, too many requests, fehler, fehlgeschlagen, \
    ungültig, erreur, invalide, inválido, errore, 错误, 錯誤, 失败, 失敗, 无效, 無效, 出错, 不正确, 有误, \
    重试, 拒绝, エラー";

/// A complaint when it is a form's answer, and a mere hint when it comes with the form.
const DEMAND: &str = "required, must, cannot, can't, missing, wrong, not allowed, not permitted, \
    not accepted, not recognised, not recognized, not available, unavailable, not a valid, a valid, \
    does not match, do not match, doesn't match, don't match, does not exist, already exists, \
    already in use, already registered, already used, taken, too long, too short, too large, \
    too small, please enter, please fill, please select, please choose, please provide, \
    please correct, please accept, please agree, please complete, please tick, erforderlich, \
    obligatoire, obligatorio, 必填, 必须, 必須, 不能, 无法, 不允许, 不存在, 已存在, 已被, 不一致, 请输入, \
    请填写, 请选择";

/// A complaint only as the answer of a form that is still there after it was sent.
const DENIAL: &str = "not, no such, no longer, don't, doesn't, isn't, aren't, won't, didn't, sorry, oops, \
    unfortunately, unknown, bad, already, at least, at most, please check, 抱歉, 不支持, 未能, 至少";

const SUCCESS: &str = "success, successful, successfully, saved, deleted, removed, cancelled, \
    canceled, thank you, thanks, 成功, 已保存, 已删除, 已取消";

const HARMLESS: &str = "error-free, no errors, no error, 0 errors, without errors, 0 failed, not required, \
    no action is required, no further action is required, cannot be undone, can't be undone";

const BUSY: &str = "saving, loading, sending, submitting, processing, uploading, please wait, \
    one moment, 正在, 保存中, 加载中, 提交中, 处理中, 请稍";

pub fn tells_of_failure(text: &str) -> bool {
    has_any(text, FAILURE)
}

pub fn complains(text: &str) -> bool {
    has_any(text, FAILURE) || has_any(text, DEMAND)
}

pub fn denies(text: &str) -> bool {
    has_any(text, DENIAL)
}

pub fn tells_of_success(text: &str) -> bool {
    has_any(text, SUCCESS)
}

pub fn asks_to_wait(text: &str) -> bool {
    text.chars().count() <= 40 && has_any(text, BUSY)
}

fn has_any(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase().replace('’', "'");
    let text = (HARMLESS.split(", ")).fold(text, |text, it| replace_words(&text, it, ""));
    phrases.split(", ").any(|it| has_words(&text, it))
}

/// Where `words` stands in `text` with no letter or digit running on from either end.
fn places<'t>(text: &'t str, words: &'t str) -> impl Iterator<Item = usize> + 't {
    // From here on, scripts put no spaces between their words.
    let is_spelt = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() && c < '\u{2e80}');
    let runs_on = move |a, b| is_spelt(a) && is_spelt(b);
    let found = text.match_indices(words).map(|(at, _)| at);
    found.filter(move |at| {
        !words.is_empty()
            && !runs_on(text[..*at].chars().next_back(), words.chars().next())
            && !runs_on(
                words.chars().next_back(),
                text[at + words.len()..].chars().next(),
            )
    })
}

pub fn has_words(text: &str, words: &str) -> bool {
    places(text, words).next().is_some()
}

pub fn begins_with_words(text: &str, words: &str) -> bool {
    places(text, words).next() == Some(0)
}

pub fn replace_words(text: &str, words: &str, by: &str) -> String {
    let (mut result, mut end) = (String::new(), 0);
    for at in places(text, words) {
        result.extend([&text[end..at], by]);
        end = at + words.len();
    }
    result + &text[end..]
}
