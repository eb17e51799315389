use std::time::Duration;

use chrome::{tabs, timer::sleep};

/// A moment after which to stop waiting.
#[derive(Debug, Clone, Copy)]
pub struct Deadline(f64);

impl Deadline {
    pub fn after(duration: Duration) -> Self {
        Self(js_sys::Date::now() + duration.as_secs_f64() * 1000.0)
    }

    pub fn has_passed(self) -> bool {
        js_sys::Date::now() >= self.0
    }

    pub fn epoch_milliseconds(self) -> f64 {
        self.0
    }
}

/// A short wait that is still short when the panel's page is hidden. Chrome then fires its timers
/// once a second at best, but goes on answering its calls promptly.
pub async fn pause(milliseconds: u64) {
    let duration = Duration::from_millis(milliseconds);
    let document = web_sys::window().and_then(|window| window.document());
    if !document.is_some_and(|document| document.hidden()) {
        return sleep(duration).await;
    }
    let deadline = Deadline::after(duration);
    while !deadline.has_passed() && tabs::current().await.is_ok() {}
}
