//! The code by which whoever can read the station's terminal signs in as its owner. No I/O.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use protocol::pairing::{DIGITS, digits_of};

use crate::secret::{Secret, random_hex};

pub const CODE_LIFE: Duration = Duration::from_secs(5 * 60);
const TRIES_PER_CODE: usize = 5;
/// Any program on this computer can ask for a new code, so guesses are also counted across codes.
const WRONG_IN_ALL: usize = 20;
const WINDOW: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub struct Pairing {
    code: Option<Code>,
    /// Oldest first.
    wrong: VecDeque<Instant>,
}

struct Code {
    digits: Secret,
    until: Instant,
    tries_left: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("That is not the pairing code.")]
    Wrong,
    #[error("The pairing code has expired, or has been used or tried too often. Ask for another.")]
    Ended,
    #[error("Too many wrong codes. Try again in {seconds} seconds.")]
    Wait { seconds: u64 },
}

impl Pairing {
    /// The code to show, and how long it lasts. While there is one it stays, so that nobody can
    /// spoil the one that the user is typing by asking for another.
    pub fn code(&mut self, now: Instant) -> Result<(String, Duration), Refusal> {
        self.catch_up(now)?;
        let code = self.code.get_or_insert_with(|| Code {
            digits: random_digits(),
            until: now + CODE_LIFE,
            tries_left: TRIES_PER_CODE,
        });
        let (first, last) = code.digits.expose().split_at(DIGITS / 2);
        Ok((format!("{first}-{last}"), code.until - now))
    }

    pub fn redeem(&mut self, typed: &str, now: Instant) -> Result<(), Refusal> {
        self.catch_up(now)?;
        let mut code = self.code.take().ok_or(Refusal::Ended)?;
        // Digests are compared, so that the time taken says nothing of the digits.
        if Secret::new(digits_of(typed)).digest() == code.digits.digest() {
            return Ok(());
        }
        self.wrong.push_back(now);
        code.tries_left -= 1;
        if code.tries_left == 0 {
            return Err(Refusal::Ended);
        }
        self.code = Some(code);
        Err(Refusal::Wrong)
    }

    fn catch_up(&mut self, now: Instant) -> Result<(), Refusal> {
        self.code.take_if(|code| code.until <= now);
        self.wrong.retain(|at| now < *at + WINDOW);
        match self.wrong.iter().nth_back(WRONG_IN_ALL - 1) {
            Some(at) => Err(Refusal::Wait {
                seconds: (*at + WINDOW - now).as_secs() + 1,
            }),
            None => Ok(()),
        }
    }
}

/// The decimal digits among random hex ones are themselves evenly spread.
fn random_digits() -> Secret {
    let mut digits = String::new();
    while digits.len() < DIGITS {
        digits += &digits_of(&random_hex::<16>());
    }
    Secret::new(&digits[..DIGITS])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_stays_the_same_until_it_expires() {
        let (mut pairing, start) = (Pairing::default(), Instant::now());
        let (code, _) = pairing.code(start).unwrap();
        let half = CODE_LIFE / 2;
        assert_eq!(pairing.code(start + half), Ok((code.clone(), half)));
        assert_eq!(
            pairing.redeem(&code, start + CODE_LIFE),
            Err(Refusal::Ended)
        );
    }

    #[test]
    fn wrong_tries_end_a_code_and_many_hold_all_pairing() {
        let (mut pairing, now) = (Pairing::default(), Instant::now());
        for round in 1..=WRONG_IN_ALL / TRIES_PER_CODE {
            let (code, _) = pairing.code(now).unwrap();
            for _ in 1..TRIES_PER_CODE {
                assert_eq!(pairing.redeem("", now), Err(Refusal::Wrong));
            }
            assert_eq!(pairing.redeem("", now), Err(Refusal::Ended));
            assert!(pairing.redeem(&code, now).is_err(), "round {round}");
        }
        let seconds = WINDOW.as_secs() + 1;
        assert_eq!(pairing.code(now), Err(Refusal::Wait { seconds }));
        let (code, _) = pairing.code(now + WINDOW).unwrap();
        assert_eq!(pairing.redeem(&code, now + WINDOW), Ok(()));
    }
}
