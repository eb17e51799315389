//! The heavy parts, which are ES modules loaded on first use. `ts/request.ts` is their side.

use std::cell::RefCell;

use js_sys::{Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Element;

use super::Fallible;
use super::scope::Scope;
use crate::Word;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import)]
    fn import_module(path: &str) -> Promise;

    type Module;

    #[wasm_bindgen(method, catch)]
    fn render(this: &Module, request: &Object) -> Fallible<Promise>;
}

thread_local! {
    static TO_CSV: Closure<dyn Fn(String) -> String> = Closure::new(|rows: String| {
        spreadsheet::csv(&serde_json::from_str::<Vec<Vec<String>>>(&rows).unwrap_or_default())
    });
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    Highlight,
    Maths,
    Chart,
    DataTable,
}

impl Script {
    /// Has the script draw `source` into `target`, then tells `done` whether it could.
    pub fn start(
        self,
        scope: &Scope,
        target: &Element,
        source: &str,
        done: impl FnOnce(bool) + 'static,
    ) {
        let request = self.request(scope, target, source);
        spawn_local(async move { done(self.run(request).await.is_ok()) });
    }

    async fn run(self, request: Fallible<Object>) -> Fallible<JsValue> {
        let module: Module = JsFuture::from(self.module()).await?.unchecked_into();
        JsFuture::from(module.render(&request?)?).await
    }

    /// Even for a module that it has, `import()` takes longer than drawing a short answer.
    fn module(self) -> Promise {
        thread_local!(static MODULES: RefCell<Vec<(Script, Promise)>> = RefCell::default());
        MODULES.with_borrow_mut(|modules| {
            if let Some((_, module)) = modules.iter().find(|(script, _)| *script == self) {
                return module.clone();
            }
            let module = import_module(self.path());
            modules.push((self, module.clone()));
            module
        })
    }

    fn request(self, scope: &Scope, target: &Element, source: &str) -> Fallible<Object> {
        let words = Object::new();
        for (name, word) in self.words() {
            Reflect::set(&words, &(*name).into(), &scope.host.word(*word).into())?;
        }
        let request = Object::new();
        Reflect::set(&request, &"target".into(), target)?;
        Reflect::set(&request, &"source".into(), &source.into())?;
        Reflect::set(&request, &"words".into(), &words)?;
        Reflect::set(&request, &"signal".into(), &scope.signal()?.into())?;
        TO_CSV.with(|to_csv| Reflect::set(&request, &"toCsv".into(), to_csv.as_ref()))?;
        Ok(request)
    }

    fn path(self) -> &'static str {
        match self {
            Self::Highlight => "/scripts/highlight.js",
            Self::Maths => "/scripts/maths.js",
            Self::Chart => "/scripts/chart.js",
            Self::DataTable => "/scripts/datatable.js",
        }
    }

    fn words(self) -> &'static [(&'static str, Word)] {
        match self {
            Self::Highlight | Self::Maths => &[],
            Self::Chart => &[("chart", Word::Chart), ("showData", Word::ShowData)],
            Self::DataTable => &[
                ("table", Word::Table),
                ("search", Word::SearchRows),
                ("noRows", Word::NoRows),
                ("exportCsv", Word::ExportCsv),
                ("showMore", Word::ShowMore),
                ("yes", Word::Yes),
                ("no", Word::No),
            ],
        }
    }
}
