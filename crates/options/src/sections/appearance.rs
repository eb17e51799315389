//! Theme and language.

use leptos::{ev, prelude::*};
use ui::locale::{self, Locale};
use ui::theme::{self, Theme};

use crate::controls::Section;

mod words {
    ui::messages! {
        title = "Appearance", "外观";
        theme = "Theme", "主题";
        system = "Same as the system", "跟随系统";
        light = "Light", "浅色";
        dark = "Dark", "深色";
        language = "Language", "语言";
    }
}

#[component]
pub fn Appearance() -> impl IntoView {
    let themes = Theme::ALL.map(|choice| {
        let name = match choice {
            Theme::System => words::system,
            Theme::Light => words::light,
            Theme::Dark => words::dark,
        };
        view! { <option value=choice.code() prop:selected=move || theme::get() == choice>{name}</option> }
    });
    let languages = Locale::ALL.map(|choice| {
        view! {
            <option value=choice.code() lang=choice.tag() prop:selected=move || locale::get() == choice>
                {choice.name()}
            </option>
        }
    });
    let choose_theme = |event: ev::Event| {
        if let Some(choice) = Theme::from_code(&event_target_value(&event)) {
            theme::set(choice);
        }
    };
    let choose_language = |event: ev::Event| {
        if let Some(choice) = Locale::from_code(&event_target_value(&event)) {
            locale::set(choice);
        }
    };
    view! {
        <Section id="appearance" title=words::title>
            <div class="options-pair">
                <div class="field">
                    <label for="theme">{words::theme}</label>
                    <select id="theme" on:change=choose_theme>{themes}</select>
                </div>
                <div class="field">
                    <label for="language">{words::language}</label>
                    <select id="language" on:change=choose_language>{languages}</select>
                </div>
            </div>
        </Section>
    }
}
