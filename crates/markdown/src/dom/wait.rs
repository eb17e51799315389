//! The browser's timers as futures.

use std::time::Duration;

use js_sys::Promise;
use wasm_bindgen_futures::JsFuture;

pub async fn sleep(duration: Duration) {
    let milliseconds = i32::try_from(duration.as_millis()).unwrap_or(i32::MAX);
    let timer = Promise::new(&mut |resolve, _| {
        web_sys::window().map(|window| {
            window.set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds)
        });
    });
    let _ = JsFuture::from(timer).await;
}

pub async fn next_frame() {
    let frame = Promise::new(&mut |resolve, _| {
        web_sys::window().map(|window| window.request_animation_frame(&resolve));
    });
    let _ = JsFuture::from(frame).await;
}
