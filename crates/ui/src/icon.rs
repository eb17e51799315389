use leptos::prelude::*;

/// A line drawing on a 24 by 24 grid, as SVG path data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Glyph(&'static str);

impl Glyph {
    pub const ALERT: Self = Self("M12 4 3 20h18L12 4Zm0 6v4.5m0 2.7v.1");
    pub const ATTACH: Self = Self(
        "m19 11.5-7 7a4.6 4.6 0 0 1-6.5-6.5l7.5-7.5a3.1 3.1 0 0 1 4.4 4.4l-7.4 7.4a1.5 1.5 0 0 1-2.2-2.2l6.7-6.6",
    );
    pub const BACK: Self = Self("M19 12H5m6-6-6 6 6 6");
    pub const BOOK: Self =
        Self("M12 7c-2-2-5-2-8-2v13c3 0 6 0 8 2 2-2 5-2 8-2V5c-3 0-6 0-8 2Zm0 0v13");
    pub const CAMERA: Self = Self("M4 8h3l2-3h6l2 3h3v11H4V8Zm8 2a3 3 0 1 0 0 6 3 3 0 0 0 0-6Z");
    pub const CHECK: Self = Self("m5 12.5 4.5 4.5L19 7");
    pub const CHEVRON: Self = Self("m7 10 5 5 5-5");
    pub const CLOSE: Self = Self("m6 6 12 12M18 6 6 18");
    pub const COPY: Self = Self("M9 9h11v11H9V9Zm6-3V4H4v11h2");
    pub const DOWN: Self = Self("M12 5v14m-6-6 6 6 6-6");
    pub const DOWNLOAD: Self = Self("M12 4v11m-5-5 5 5 5-5M5 20h14");
    pub const EDIT: Self = Self("m4 20 1-4L16 5l3 3L8 19l-4 1ZM14 7l3 3");
    pub const FILE: Self = Self("M6 3h8l4 4v14H6V3Zm8 0v4h4M9 12h6m-6 4h6");
    pub const HISTORY: Self = Self("M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16Zm0 4v4l3 2");
    pub const IMAGE: Self = Self("M4 5h16v14H4V5Zm0 11 5-5 5 5 2-2 4 4M15.5 9v.1");
    pub const LEAF: Self =
        Self("M12 21v-9m0 3c0-4-3-6-8-6 0 4 3 6 8 6Zm0-3c0-5 3-8 8-8 0 5-3 8-8 8Z");
    pub const LIST: Self = Self("m4 7 1.5 1.5L8 6m-4 9 1.5 1.5L8 14m4-7h8m-8 8h8");
    pub const MORE: Self = Self(
        "M5 11.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1Zm7 0a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1Zm7 0a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1Z",
    );
    pub const PIN: Self = Self("M8 4h8m-6.5 0v6L6 15h12l-3.5-5V4M12 15v6");
    pub const PLUS: Self = Self("M12 5v14M5 12h14");
    pub const QUOTE: Self = Self("M5 5v14M10 8h9m-9 4h9m-9 4h6");
    pub const RECORD: Self =
        Self("M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16Zm0 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6Z");
    pub const RETRY: Self = Self("M19.5 13a7.5 7.5 0 1 1-2.2-6.3L19.5 9m0-5v5h-5");
    pub const SEARCH: Self = Self("M11 5a6 6 0 1 0 0 12 6 6 0 0 0 0-12Zm4.5 10.5L20 20");
    pub const SEND: Self = Self("M12 19V5m-6 6 6-6 6 6");
    pub const SETTINGS: Self = Self(
        "M4 8h9m4 0h3M4 16h3m4 0h9M15 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4Zm-6 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4Z",
    );
    pub const SHIELD: Self = Self("M12 3 5 6v6c0 4 3 7 7 9 4-2 7-5 7-9V6l-7-3Z");
    pub const STOP: Self = Self("M7 7h10v10H7V7Z");
    pub const TAB: Self = Self("M4 5h16v14H4V5Zm0 4h16");
    pub const TRASH: Self = Self("M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13");
}

/// Decoration: the control around it carries the name.
#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=glyph.0 /></svg> }
}

/// A button that shows only an icon.
///
/// The handler is a property because Leptos drops an `on:click` that is spread onto a component
/// when the view around it is rebuilt, and keeps the old one.
#[component]
pub fn IconButton(
    glyph: Glyph,
    label: fn() -> &'static str,
    on_click: impl FnMut(leptos::ev::MouseEvent) + 'static,
) -> impl IntoView {
    view! {
        <button type="button" class="icon-button" aria-label=label title=label on:click=on_click>
            <Icon glyph />
        </button>
    }
}
