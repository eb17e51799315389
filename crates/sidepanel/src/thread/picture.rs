use leptos::prelude::*;

use crate::{attach::picture::BlobUrl, chat::state::Chat, tasks::Tasks, words};

/// An image on the station, fetched as a blob. One that is anywhere else is never fetched.
#[component]
pub fn StationImage(chat: Chat, url: String, description: String) -> impl IntoView {
    let fetched = RwSignal::new(None::<Option<BlobUrl>>);
    let link = chat.link;
    Tasks::of_this_view().spawn(async move {
        let blob = link.api().blob(&url).await.ok();
        let blob = blob.filter(markdown::is_inert_image);
        fetched.set(Some(blob.as_ref().map(BlobUrl::of)));
    });
    move || match &*fetched.read() {
        Some(Some(url)) => {
            view! { <img src=url.as_str().to_owned() alt=description.clone() /> }.into_any()
        }
        Some(None) => {
            view! { <span class="muted small">{words::image_unavailable}</span> }.into_any()
        }
        None => ().into_any(),
    }
}
