//! What the Markdown renderer needs from the panel.

use std::pin::Pin;

use leptos::prelude::*;
use markdown::Word;

use crate::{chat::state::Chat, link::Screen, words};

/// With whether the text still awaits a reply.
#[derive(Clone, Copy)]
pub struct PanelHost(pub Chat, pub Signal<bool>);

impl markdown::Host for PanelHost {
    fn word(&self, word: Word) -> String {
        // A change of language must not redraw a finished answer through its text.
        untrack(match word {
            Word::Code => own::code,
            Word::Copy => words::copy,
            Word::Copied => words::copied,
            Word::CopyFailed => own::copy_failed,
            Word::Table => own::table,
            Word::Image => own::image,
            Word::ImageUnavailable => words::image_unavailable,
            Word::TaskDone => own::task_done,
            Word::TaskOpen => own::task_open,
            Word::Preparing => own::preparing,
            Word::Files => own::files,
            Word::Chart => own::chart,
            Word::ShowData => own::show_data,
            Word::SearchRows => own::search_rows,
            Word::NoRows => own::no_rows,
            Word::ExportCsv => own::export_csv,
            Word::ShowMore => words::show_more,
            Word::Yes => own::yes,
            Word::No => own::no,
        })
        .to_owned()
    }

    fn awaits_reply(&self) -> bool {
        self.1.try_get_untracked() == Some(true)
    }

    fn reply(&self, text: String) {
        self.0.link.screen.set(Screen::Chat);
        self.0.say(text);
    }

    fn station_origin(&self) -> String {
        self.0.link.base_url().to_string()
    }

    fn fetch(&self, path: String) -> Pin<Box<dyn Future<Output = Option<web_sys::Blob>>>> {
        let api = self.0.link.api();
        Box::pin(async move { api.blob(&path).await.ok() })
    }
}

mod own {
    ui::messages! {
        code = "Code", "代码";
        copy_failed = "Could not copy", "无法复制";
        table = "Table", "表格";
        image = "Image", "图片";
        task_done = "Done", "已完成";
        task_open = "Not done", "未完成";
        preparing = "Preparing…", "正在准备…";
        files = "Files", "文件";
        chart = "Chart", "图表";
        show_data = "Show data", "显示数据";
        search_rows = "Search rows", "搜索行";
        no_rows = "No matching rows", "没有匹配的行";
        export_csv = "Export CSV", "导出 CSV";
        yes = "Yes", "是";
        no = "No", "否";
    }
}
