//! Limits password guessing. Only failures count, so honest sign-ins never use up the allowance.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub const FAILURES_PER_ACCOUNT: usize = 10;
/// Stops guesses spread over many addresses, and bounds the list.
const FAILURES_IN_ALL: usize = 100;
const WINDOW: Duration = Duration::from_secs(5 * 60);

#[derive(Default)]
pub struct Throttle {
    /// Oldest first.
    failures: VecDeque<(String, Instant)>,
}

impl Throttle {
    /// How long `email` must wait before its next attempt, if at all.
    pub fn wait(&mut self, email: &str, now: Instant) -> Option<Duration> {
        self.failures.retain(|(_, at)| now < *at + WINDOW);
        let own = self
            .failures
            .iter()
            .filter(|(failed, _)| failed == email)
            .nth_back(FAILURES_PER_ACCOUNT - 1);
        let (_, at) = own.or(self.failures.iter().nth_back(FAILURES_IN_ALL - 1))?;
        Some(*at + WINDOW - now)
    }

    pub fn failed(&mut self, email: String, now: Instant) {
        self.failures.push_back((email, now));
    }

    pub fn succeeded(&mut self, email: &str) {
        self.failures.retain(|(failed, _)| failed != email);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_failures_hold_one_account_until_the_window_passes() {
        let (mut throttle, start) = (Throttle::default(), Instant::now());
        for _ in 0..FAILURES_PER_ACCOUNT {
            assert_eq!(throttle.wait("a", start), None);
            throttle.failed("a".into(), start);
        }
        assert_eq!(throttle.wait("a", start), Some(WINDOW));
        assert_eq!(throttle.wait("b", start), None);
        assert_eq!(throttle.wait("a", start + WINDOW), None);
    }

    #[test]
    fn guesses_spread_over_many_addresses_hold_everyone() {
        let (mut throttle, start) = (Throttle::default(), Instant::now());
        (0..FAILURES_IN_ALL).for_each(|n| throttle.failed(n.to_string(), start));
        assert_eq!(throttle.wait("new", start), Some(WINDOW));
    }
}
