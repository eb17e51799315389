//! The browser's timers as futures.

use std::time::Duration;

use js_sys::{Date, Promise};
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

/// Resumes in a task of its own once the next frame is drawn, with the time that drawing took.
pub async fn past_next_frame() -> Duration {
    next_frame().await;
    let start = Date::now();
    sleep(Duration::ZERO).await;
    Duration::from_millis((Date::now() - start) as u64)
}
