//! Export and import of settings.

use std::collections::HashSet;

use actions::{Host, Mode};
use client::settings::{MODE, STRICT, TRUSTED_SITES};
use client::transfer;
use extension_state::instructions::{self, Instruction};
use extension_state::registry::{MAX_NAME_CHARS, Registry};
use extension_state::settings_file::{FileError, ListedStation, MAX_FILE_MIB, Settings};
use js_sys::Uint8Array;
use leptos::{ev, html, prelude::*};
use ui::locale::{self, Locale};
use ui::setting::follow;
use ui::theme::{self, Theme};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};

use crate::controls::{self, Section, autofocus, refocus};
use crate::{feedback::Feedback, live::Stations};

mod words {
    ui::messages! {
        title = "Export and import", "导出与导入";
        about = "Stations, prompts, workflows and preferences, as one file. It holds no tokens and no site access, so after an import you sign in and allow sites again.",
            "将站点、提示词、工作流和偏好保存为一个文件。文件不含令牌和网站访问权限，导入后需重新登录并重新允许网站。";
        export = "Export settings", "导出设置";
        import = "Import settings…", "导入设置…";
        review = "Import this file?", "要导入此文件吗？";
        contents(stations: usize, prompts: usize, workflows: usize) = "Stations: {stations}. Saved prompts: {prompts}. Saved workflows: {workflows}. They are added to yours, and the file’s preferences replace yours.",
            "站点：{stations} 个；提示词：{prompts} 条；工作流：{workflows} 个。它们会加入现有内容，文件中的偏好将替换现有偏好。";
        new_station(name: &str) = "{name}, to be added signed out", "{name}，将被添加（未登录）";
        known_station = "Already saved, and left as it is", "已保存，保持不变";
        left_out = "Site access and sign-ins are not in the file. Chrome asks again for each site and station.",
            "文件中不含网站访问权限和登录信息。Chrome 会就每个网站和站点重新询问。";
        sets_auto = "It turns on Auto, so ordinary changes to pages will not ask.", "它会开启自动模式，对网页的普通改动将不再询问。";
        ends_strict = "It turns off Strict.", "它会关闭严格模式。";
        trusts(sites: &str) = "It adds YOLO sites, where nothing asks: {sites}", "它会添加以下 YOLO 网站，在这些网站上不再询问：{sites}";
        instructs(site: &str, text: &str) = "It adds a standing instruction ({site}): {text}", "它会添加一条长期指示（{site}）：{text}";
        confirm = "Import", "导入";
        imported = "Settings imported.", "设置已导入。";
        refused(cause: &str) = "{cause} Your settings are unchanged.", "{cause}你的设置未作更改。";
        empty = "The file is empty.", "文件为空。";
        too_large(limit: usize) = "The file is over the limit of {limit} MiB.", "文件超过了 {limit} MiB 的上限。";
        not_text = "The file is not UTF-8 or UTF-16 text. Save it as UTF-8.", "文件不是 UTF-8 或 UTF-16 文本，请另存为 UTF-8。";
        not_json(line: usize, column: usize) = "The file is not valid JSON (line {line}, column {column}).",
            "文件不是有效的 JSON（第 {line} 行，第 {column} 列）。";
        other_format = "This is not a Greenhouse Bridge settings file. Choose one made by “Export settings”.",
            "这不是 Greenhouse Bridge 的设置文件，请选择通过“导出设置”生成的文件。";
        newer(version: u64) = "The file has version {version}, from a newer release. Update the extension first.",
            "文件版本为 {version}，来自更新的发行版，请先更新扩展程序。";
        bad_field(field: &str, cause: &str) = "“{field}” in the file is wrong: {cause}.", "文件中的“{field}”有误：{cause}。";
    }
}

fn explain(error: &FileError) -> String {
    words::refused(&match error {
        FileError::Empty => words::empty().into(),
        FileError::TooLarge => words::too_large(MAX_FILE_MIB),
        FileError::NotText => words::not_text().into(),
        FileError::NotJson { line, column } => words::not_json(*line, *column),
        FileError::OtherFormat => words::other_format().into(),
        FileError::Newer(version) => words::newer(*version),
        FileError::BadField { field, cause } => words::bad_field(field, cause),
    })
}

/// A file that has been read whole, and waits for the user's yes.
#[derive(Clone)]
struct Offer {
    settings: Settings,
    theme: Option<Theme>,
    language: Option<Locale>,
    /// They steer the agent, so each is shown.
    new_instructions: Vec<Instruction>,
}

impl Offer {
    fn read(bytes: &[u8], mut kept: Vec<Instruction>) -> Result<Self, FileError> {
        fn known<T>(
            field: &str,
            code: Option<&str>,
            parse: fn(&str) -> Option<T>,
        ) -> Result<Option<T>, FileError> {
            let unknown = |code| FileError::bad_field(field, format!("unknown value `{code}`"));
            code.map(|code| parse(code).ok_or_else(|| unknown(code)))
                .transpose()
        }
        let settings = Settings::from_file(bytes)?;
        let theme = known("theme", settings.theme.as_deref(), Theme::from_code)?;
        let language = known("language", settings.language.as_deref(), Locale::from_code)?;
        let count = kept.len();
        instructions::merge(&mut kept, settings.instructions.clone())
            .map_err(|cause| FileError::bad_field("instructions", cause))?;
        Ok(Self {
            new_instructions: kept.split_off(count),
            settings,
            theme,
            language,
        })
    }

    /// Each of the file's stations once, with what will become of it.
    fn stations(&self, saved: &Registry) -> Vec<(String, String)> {
        let mut seen = HashSet::new();
        let distinct = (self.settings.stations.iter()).filter(|it| seen.insert(&it.base_url));
        let describe = |ListedStation { base_url, name }: &ListedStation| {
            let name = match name.trim() {
                "" => base_url.authority().to_owned(),
                name => name.chars().take(MAX_NAME_CHARS).collect(),
            };
            let fate = match saved.at(base_url) {
                Some(_) => words::known_station().into(),
                None => words::new_station(&name),
            };
            (base_url.to_string(), fate)
        };
        distinct.map(describe).collect()
    }

    /// What the file would loosen, of what the gate goes by.
    fn warnings(&self, present: &actions::Preferences) -> Vec<String> {
        let settings = &self.settings;
        let added = settings
            .trusted_sites
            .iter()
            .filter(|host| !present.trusted.contains(host));
        let added: Vec<_> = added.map(Host::as_str).collect();
        let warnings = [
            (settings.mode == Some(Mode::Auto) && present.mode != Mode::Auto)
                .then(|| words::sets_auto().into()),
            (settings.strict == Some(false) && present.strict).then(|| words::ends_strict().into()),
            (!added.is_empty()).then(|| words::trusts(&added.join(", "))),
        ];
        let instructs =
            |it: &Instruction| words::instructs(&super::instructions::scope(it), &it.text);
        (warnings.into_iter().flatten())
            .chain(self.new_instructions.iter().map(instructs))
            .collect()
    }

    async fn accept(self) -> Result<(), client::ApiError> {
        transfer::import(self.settings).await?;
        self.theme.into_iter().for_each(theme::set);
        self.language.into_iter().for_each(locale::set);
        Ok(())
    }
}

/// Reads one byte past the limit at most, which is enough to refuse a file of any size.
async fn leading_bytes(file: &File) -> Result<Vec<u8>, chrome::ChromeError> {
    let start = file.slice_with_f64_and_f64(0.0, ((MAX_FILE_MIB << 20) + 1) as f64)?;
    Ok(Uint8Array::new(&JsFuture::from(start.array_buffer()).await?).to_vec())
}

#[component]
pub fn Transfer() -> impl IntoView {
    let feedback = Feedback::default();
    let saved = expect_context::<Stations>();
    // Followed, since any of them can be changed while a review is open.
    let (mode, strict, trusted) = (follow(MODE), follow(STRICT), follow(TRUSTED_SITES));
    let present = move || actions::Preferences {
        mode: mode.get(),
        strict: strict.get(),
        trusted: trusted.get(),
        sensitive: Vec::new(),
    };
    let offer = RwSignal::new(None::<Offer>);
    let (picker, opener) = (
        NodeRef::<html::Input>::new(),
        NodeRef::<html::Button>::new(),
    );

    let export = move |_| {
        feedback.attempt(async move {
            let (theme, language) = (
                Some(theme::get().code().into()),
                Some(locale::get().code().into()),
            );
            let settings = Settings {
                theme,
                language,
                ..transfer::export().await?
            };
            feedback.download("greenhouse-bridge-settings.json", settings.to_json());
            Ok(())
        });
    };
    let pick = move |_| {
        picker
            .get_untracked()
            .iter()
            .for_each(|picker| picker.click())
    };
    let picked = move |event: ev::Event| {
        let input = event_target::<HtmlInputElement>(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else {
            return;
        };
        // Or picking the same file again, once mended, would not be a change.
        input.set_value("");
        offer.set(None);
        feedback.attempt_locally(async move {
            let kept = client::settings::INSTRUCTIONS.get().await;
            leading_bytes(&file)
                .await
                .map(|bytes| match Offer::read(&bytes, kept) {
                    Ok(read) => offer.set(Some(read)),
                    Err(error) => feedback.problem(explain(&error)),
                })
        });
    };
    let close = move || {
        offer.set(None);
        refocus(opener);
    };
    let review = move |offered: Offer| {
        let count = offered.stations(&Registry::default()).len();
        let contents = words::contents(
            count,
            offered.settings.prompts.len(),
            offered.settings.workflows.len(),
        );
        let offered = StoredValue::new(offered);
        let stations = move || {
            let listed = offered.read_value().stations(&saved.get()).into_iter();
            let row = |(address, fate)| view! { <li><span>{address}</span><span class="muted small">{fate}</span></li> };
            listed.map(row).collect_view()
        };
        let warnings = move || {
            let all = offered.read_value().warnings(&present()).into_iter();
            all.map(|text| view! { <p class="notice warning">{text}</p> })
                .collect_view()
        };
        let accept = move |_| {
            let accepted = offered.get_value().accept();
            close();
            feedback
                .attempt(async move { accepted.await.map(|()| feedback.done(words::imported())) });
        };
        view! {
            <div class="card stack">
                <h3 tabindex="-1" node_ref=autofocus()>{words::review}</h3>
                <p>{contents}</p>
                <ul class="options-list options-log" tabindex="0" hidden=count == 0>{stations}</ul>
                <p class="muted">{words::left_out}</p>
                {warnings}
                <div class="row">
                    <button type="button" class="button primary" on:click=accept>{words::confirm}</button>
                    <button type="button" class="button" on:click=move |_| close()>{controls::words::cancel}</button>
                </div>
            </div>
        }
    };

    view! {
        <Section id="transfer" title=words::title about=words::about>
            <div class="row">
                <button type="button" class="button" on:click=export>{words::export}</button>
                <button type="button" class="button" node_ref=opener on:click=pick>{words::import}</button>
                <input type="file" accept=".json,application/json" hidden node_ref=picker on:change=picked />
            </div>
            {move || offer.get().map(review)}
            {feedback.view()}
        </Section>
    }
}
