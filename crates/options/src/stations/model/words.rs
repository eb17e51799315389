use protocol::model_setup::Cause;

ui::messages! {
    title = "Model", "模型";
    in_use(name: &str, url: &str) = "Model: {name}, at {url}", "模型：{name}（{url}）";
    none = "The station has no model yet.", "此站点尚未设置模型。";
    change = "Change model", "更换模型";
    shared = "Several stations can share this database, so the model is set in each one’s own settings.",
        "此数据库可由多个站点共用，因此模型需在各站点自己的配置中设置。";
    overridden(settings: &str) = "The station was started with {settings}. A choice made here works at once, but a start with those overrides it. Leave them out to keep it.",
        "站点启动时使用了 {settings}。在此处的选择会立即生效，但再次这样启动会将其覆盖。如要保留，请去掉这些参数。";

    provider = "Provider", "服务商";
    other_provider = "Another server", "其他服务器";
    address = "API address", "API 地址";
    key = "API key", "API 密钥";
    key_kept = "Leave empty to keep the station’s key", "留空则沿用站点已有的密钥";
    key_optional = "If the server needs one", "如果服务器需要";
    key_stays = "The key is kept by the station, and sent to this address alone.", "密钥由站点保存，且只会发往此地址。";
    list = "List its models", "列出模型";
    listing = "Asking for its models…", "正在获取模型列表…";
    pick = "Choose a model", "选择模型";
    other_model = "Another, by name…", "其他（输入名称）…";
    name = "Model’s name", "模型名称";
    unlisted = "No models are listed at this address, which usually ends in /v1. If it is right, type a model’s name.",
        "此地址未列出任何模型（地址通常以 /v1 结尾）。如果地址无误，请输入模型名称。";
    test = "Test and use", "测试并使用";
    testing = "Testing… A model on this computer may take a minute to load.", "正在测试…本机模型可能需要一分钟来加载。";

    acts = "It answers and calls tools, and is now in use.", "模型能够回答并调用工具，现已启用。";
    chats_only = "It answers, and is now in use. It did not call a tool, so it may chat but not act on pages.",
        "模型能够回答，现已启用。但它没有调用工具，可能只能对话而无法操作网页。";
    answers = "It answers, and is now in use. The test did not show whether it calls tools.",
        "模型能够回答，现已启用。本次测试未能确定它是否会调用工具。";
    cramped(verdict: &str, size: &str) = "{verdict} Its context of {size} tokens is too small for most pages; raise it on its server, and test it again.",
        "{verdict}它的上下文只有 {size} 个 token，对大多数网页来说太小；请在其服务器上调大后重新测试。";

    bad_address = "Enter an http or https address with no password in it, such as http://127.0.0.1:11434/v1.",
        "请输入不含密码的 http 或 https 地址，例如 http://127.0.0.1:11434/v1。";
    bad_name = "Choose a model, or type its name on one line.", "请选择模型，或在一行内输入其名称。";
    unsendable_key = "The key has spaces or characters that no key has. Copy it again.", "密钥中含有空格或不应出现的字符，请重新复制。";
    unreachable(detail: &str) = "The station cannot reach that server ({detail}). Start it, or correct the address.",
        "站点无法连接到该服务器（{detail}）。请启动它，或更正地址。";
    not_an_api = "That address is not a model API. An OpenAI-compatible one usually ends in /v1.",
        "该地址不是模型 API。兼容 OpenAI 的地址通常以 /v1 结尾。";
    key_missing = "That server needs a key. Paste one above.", "该服务器需要密钥，请在上方粘贴。";
    key_refused(detail: &str) = "The server refused the key ({detail}).", "服务器拒绝了该密钥（{detail}）。";
    unknown_model(detail: &str) = "The server does not have that model ({detail}).", "服务器上没有该模型（{detail}）。";
    silent = "The server did not answer in time. If the model was still loading, try again.", "服务器响应超时。如果模型仍在加载，请重试。";
    not_saved(detail: &str) = "The model answers, but the station could not save the choice: {detail}",
        "模型能够回答，但站点未能保存此选择：{detail}";
    refused(detail: &str) = "The server refused: {detail}", "服务器拒绝了请求：{detail}";
}

pub fn failure(cause: Cause, detail: &str) -> String {
    match cause {
        Cause::BadAddress => bad_address().into(),
        Cause::BadName => bad_name().into(),
        Cause::UnsendableKey => unsendable_key().into(),
        Cause::Unreachable => unreachable(detail),
        Cause::NotAnApi => not_an_api().into(),
        Cause::KeyMissing => key_missing().into(),
        Cause::KeyRefused => key_refused(detail),
        Cause::UnknownModel => unknown_model(detail),
        Cause::Silent => silent().into(),
        Cause::NotSaved => not_saved(detail),
        Cause::Refused => refused(detail),
    }
}
