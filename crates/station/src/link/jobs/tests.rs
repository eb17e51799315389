use protocol::link::ClientId;
use serde_json::json;

use super::*;

#[derive(Default)]
struct Rig(Jobs);

fn client(id: &str) -> Client {
    Client {
        id: ClientId(id.into()),
        name: "Agent".into(),
    }
}

impl Rig {
    fn call(&mut self, id: &str, request: &str, name: &str, now: Instant) -> Updates {
        let (waiter, updates) = mpsc::unbounded_channel();
        let call = Call {
            client: client(id),
            job: Job::Tool {
                name: name.into(),
                input: json!({"index": 1}),
            },
            request: Some(request.into()),
        };
        let is_write = call.is_write(|_| false);
        self.0.submit(call, is_write, waiter, now);
        updates
    }

    fn click(&mut self, id: &str, request: &str) -> Updates {
        self.call(id, request, "browser_click", Instant::now())
    }

    fn end(&mut self, id: u64, acted: bool) {
        let result = Ok(json!({"page": "secret"}));
        self.0
            .end(JobId(id), Ending { result, acted }, Instant::now());
    }

    fn orders(&mut self) -> Vec<String> {
        self.0.cancel_abandoned();
        let word = |order| match order {
            Order::Run { id, .. } => format!("run {}", id.0),
            Order::Cancel { id } => format!("cancel {}", id.0),
            other => panic!("{other:?}"),
        };
        self.0.take_orders().into_iter().map(word).collect()
    }
}

fn result(updates: &mut Updates) -> Result<Value, String> {
    match updates.try_recv().unwrap() {
        Update::Ended(result) => result,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_write_sent_again_while_it_waits_joins_the_first() {
    let mut rig = Rig::default();
    let (mut first, mut again) = (rig.click("a", "1"), rig.click("a", "2"));
    rig.end(1, true);
    assert_eq!(rig.orders(), ["run 1"]);
    assert_eq!(result(&mut first), Ok(json!({"page": "secret"})));
    assert_eq!(result(&mut again).unwrap()["repeated"], RAN_ONCE);
}

#[test]
fn reads_and_the_writes_of_two_clients_are_never_joined() {
    let mut rig = Rig::default();
    let _waiting = [
        rig.call("a", "1", "browser_scroll", Instant::now()),
        rig.call("a", "2", "browser_scroll", Instant::now()),
        rig.click("a", "3"),
        rig.click("b", "3"),
    ];
    assert_eq!(rig.orders(), ["run 1", "run 2", "run 3", "run 4"]);
}

#[test]
fn a_write_whose_result_was_read_may_be_done_again_but_not_by_the_same_request() {
    let mut rig = Rig::default();
    let _first = rig.click("a", "1");
    rig.end(1, true);
    assert_eq!(
        result(&mut rig.click("a", "1")).unwrap()["repeated"],
        RAN_ONCE
    );
    let _second = rig.click("a", "2");
    assert_eq!(rig.orders(), ["run 1", "run 2"]);
}

#[test]
fn a_write_that_was_given_up_runs_anew_only_if_it_had_not_begun() {
    for ends_first in [true, false] {
        for (acted, orders) in [(true, 2), (false, 3)] {
            let mut rig = Rig::default();
            drop(rig.click("a", "1"));
            rig.0.cancel_abandoned();
            if ends_first {
                rig.end(1, acted);
            }
            let mut again = rig.click("a", "2");
            rig.end(1, acted);
            assert_eq!(rig.orders(), ["run 1", "cancel 1", "run 2"][..orders]);
            assert_eq!(again.try_recv().is_ok(), acted);
        }
    }
}

#[test]
fn a_result_that_crossed_with_its_cancellation_is_given_once_more() {
    let mut rig = Rig::default();
    let _first = rig.click("a", "1");
    rig.end(1, true);
    rig.0.missed(&client("a"), "1");
    assert!(result(&mut rig.click("a", "2")).is_ok());
    let _meant = rig.click("a", "3");
    assert_eq!(rig.orders(), ["run 1", "run 2"]);
}

#[test]
fn a_new_connection_is_told_of_the_missed_write_and_not_what_the_page_said() {
    let mut rig = Rig::default();
    drop(rig.click("a", "1"));
    rig.end(1, true);
    assert_eq!(result(&mut rig.click("b", "1")), Err(RAN_ELSEWHERE.into()));
    assert_eq!(rig.orders(), ["run 1"]);
}

#[test]
fn a_missed_write_is_forgotten_in_time() {
    let mut rig = Rig::default();
    drop(rig.click("a", "1"));
    rig.end(1, true);
    let _later = rig.call(
        "a",
        "2",
        "browser_click",
        Instant::now() + LINK_WRITE_MEMORY,
    );
    assert_eq!(rig.orders(), ["run 1", "run 2"]);
}

#[test]
fn a_write_that_the_browser_took_with_it_may_have_happened() {
    let mut rig = Rig::default();
    let mut read = rig.call("a", "1", "browser_read_page", Instant::now());
    let mut write = rig.click("a", "2");
    rig.0.fail_all(Instant::now());
    assert!(!result(&mut read).unwrap_err().contains(MAY_HAVE_HAPPENED));
    assert!(result(&mut write).unwrap_err().contains(MAY_HAVE_HAPPENED));
}

#[test]
fn a_call_past_the_limit_is_refused() {
    let mut rig = Rig::default();
    let mut calls = Vec::from_iter((0..=LINK_JOBS).map(|id| rig.click(&id.to_string(), "1")));
    assert!(result(&mut calls[LINK_JOBS]).unwrap_err().contains("limit"));
    assert_eq!(rig.orders().len(), LINK_JOBS);
}
