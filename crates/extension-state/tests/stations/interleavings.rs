//! The registry against a model, with the user's changes falling anywhere within refreshes.
//!
//! The model knows nothing of comparing tokens. To it a station is in some numbered sign-in, and
//! the server knows which token of that sign-in is live. Tokens read "SIGN-IN.ROTATION".

use std::collections::BTreeMap;

use extension_state::api_error::ApiError;
use extension_state::refresh::{Attempt, Plan, plan, settle};
use extension_state::stored::{Reading, read_registry};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::*;

const ORIGINS: [&str; 2] = [A, B];

#[derive(Debug, Clone)]
enum Step {
    SignIn,
    SignOut,
    Remove,
    Activate,
    /// The server forgets the station's present sign-in.
    Expire,
    StartRefresh,
    /// One refresh moves on: to the server, or back with its answer.
    Advance {
        flight: Index,
        outage: bool,
    },
}

struct Flight {
    origin: &'static str,
    sign_in: usize,
    attempt: Attempt,
    answer: Option<Result<Auth, ApiError>>,
}

#[derive(Default)]
struct World {
    registry: Registry,
    flights: Vec<Flight>,
    /// The server: each sign-in's live rotation.
    live: Vec<Option<usize>>,
    /// The model: each saved station's sign-in, and the pair that it should hold.
    expected: BTreeMap<&'static str, Option<(usize, Auth)>>,
}

impl World {
    fn sign_in_of(&self, origin: &str) -> Option<usize> {
        Some(self.expected.get(origin)?.as_ref()?.0)
    }

    fn take(&mut self, origin: &'static str, step: Step) {
        match step {
            Step::SignIn => {
                let name = format!("{}.0", self.live.len());
                self.expected
                    .insert(origin, Some((self.live.len(), pair(&name))));
                self.live.push(Some(0));
                self.registry.apply(sign_in(origin, &name));
                assert_eq!(self.registry.active_id, Some(id(origin)));
            }
            Step::SignOut => {
                self.expected.entry(origin).and_modify(|auth| *auth = None);
                self.registry.apply(Change::SignOut { id: id(origin) });
            }
            Step::Remove => {
                self.expected.remove(origin);
                self.registry.apply(Change::Remove { id: id(origin) });
            }
            Step::Activate => {
                self.registry.apply(Change::Activate { id: id(origin) });
                assert_eq!(
                    self.registry.active_id == Some(id(origin)),
                    self.expected.contains_key(origin)
                );
            }
            Step::Expire => self
                .sign_in_of(origin)
                .into_iter()
                .for_each(|sign_in| self.live[sign_in] = None),
            Step::StartRefresh => self.start_refresh(origin),
            Step::Advance { .. } if self.flights.is_empty() => {}
            Step::Advance { flight, outage } => {
                self.advance(flight.index(self.flights.len()), outage)
            }
        }
    }

    fn start_refresh(&mut self, origin: &'static str) {
        match (
            plan(&self.registry, &id(origin), None),
            self.sign_in_of(origin),
        ) {
            (Plan::SignedOut, None) => {}
            (Plan::Rotate(attempt), Some(sign_in)) => {
                if self.flights.iter().all(|flight| flight.attempt != attempt) {
                    self.flights.push(Flight {
                        origin,
                        sign_in,
                        attempt,
                        answer: None,
                    });
                }
            }
            mismatch => panic!("the plan and the model disagree: {mismatch:?}"),
        }
    }

    fn advance(&mut self, at: usize, outage: bool) {
        let mut flight = self.flights.swap_remove(at);
        let Some(answer) = flight.answer.take() else {
            flight.answer = Some(if outage {
                Err(ApiError::Unreachable)
            } else {
                self.rotate(&flight)
            });
            return self.flights.push(flight);
        };
        let before = self.registry.active_id.clone();
        let wanted = self.sign_in_of(flight.origin) == Some(flight.sign_in);
        if wanted && answer != Err(ApiError::Unreachable) {
            self.expected.insert(
                flight.origin,
                answer.clone().ok().map(|auth| (flight.sign_in, auth)),
            );
        }
        let settled = settle(&mut self.registry, flight.attempt, answer.clone());
        assert_eq!(settled.discarded.is_some(), answer.is_ok() && !wanted);
        assert_eq!(self.registry.active_id, before);
        if let Ok(token) = settled.reply {
            assert_eq!(
                token,
                self.registry.auth(&id(flight.origin)).unwrap().access_token
            );
        }
    }

    fn rotate(&mut self, flight: &Flight) -> Result<Auth, ApiError> {
        let Some(rotation) = &mut self.live[flight.sign_in] else {
            return Err(ApiError::Refused {
                status: 401,
                message: String::new(),
            });
        };
        assert_eq!(
            flight.attempt.token.expose(),
            format!("{}.{rotation}", flight.sign_in),
            "a token was spent twice"
        );
        *rotation += 1;
        Ok(pair(&format!("{}.{rotation}", flight.sign_in)))
    }

    fn check(&self) {
        let held: BTreeMap<_, _> = self
            .registry
            .stations
            .iter()
            .map(|s| (s.base_url.as_str(), s.auth.as_ref()))
            .collect();
        let expected = self
            .expected
            .iter()
            .map(|(origin, auth)| (*origin, auth.as_ref().map(|(_, auth)| auth)));
        assert_eq!(held, expected.collect());
        assert_eq!(self.registry.stations.len(), held.len());
        assert_eq!(self.registry.active().is_some(), !held.is_empty());
        assert_eq!(
            read_registry(&serde_json::json!(self.registry)),
            Reading::Whole(self.registry.clone())
        );
    }
}

fn step() -> impl Strategy<Value = Step> {
    let advance = (any::<Index>(), prop::bool::weighted(0.2))
        .prop_map(|(flight, outage)| Step::Advance { flight, outage });
    prop_oneof![
        3 => Just(Step::SignIn),
        1 => Just(Step::SignOut),
        1 => Just(Step::Remove),
        1 => Just(Step::Activate),
        1 => Just(Step::Expire),
        5 => Just(Step::StartRefresh),
        8 => advance,
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_rotated_token_is_lost_and_nobody_is_signed_back_in(
        steps in prop::collection::vec((prop::sample::select(&ORIGINS[..]), step()), 0..80),
    ) {
        let mut world = World::default();
        for (origin, step) in steps {
            world.take(origin, step);
            world.check();
        }
    }
}
