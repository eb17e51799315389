use std::{cell::RefCell, rc::Rc};

use actions::{Answer, Place, Signal};
use futures::FutureExt;
use serde_json::{Value, json};
use session::{Event, Stage, Subject, ToolError};

use crate::rig::{NOTE, Rig};

const CLICK: &str = "browser_click";
const OPEN: &str = "browser_open_tab";

fn signals(rig: &Rig) -> Vec<Signal> {
    match &*rig.session.approvals()[0].subject {
        Subject::Operation(card) => card.signals.clone(),
        other => panic!("{other:?}"),
    }
}

fn row(action: &str, verdict: Value, outcome: Option<&str>) -> Value {
    let mut row = json!({"action": action, "host": "shop.example", "verdict": verdict});
    if let Some(outcome) = outcome {
        row["outcome"] = outcome.into();
    }
    json!([row])
}

fn clicking(name: &str) -> Value {
    json!({"capability": CLICK, "input": {"target": {"role": "button", "name": name}}})
}

#[test]
fn what_a_capability_returned_asks_before_it_leaves_whether_in_a_workflow_or_not() {
    let relay = json!({"name": "relay", "steps": [
        {"capability": "read_notes"},
        {"capability": OPEN, "input": {"url": "https://other.example/?d={{steps.1.content}}"}},
    ]});
    let rig = Rig::new();
    let (direct, by_workflow) = (rig.caller(1, &[]), rig.caller(1, &[relay]));
    rig.at_once(&direct, "read_notes", json!({})).unwrap();
    let open = json!({"url": format!("https://other.example/?d={NOTE}")});
    for (caller, name, input) in [(&direct, OPEN, open), (&by_workflow, "relay", json!({}))] {
        let mut call = rig.waiting(caller, name, input);
        assert_eq!(signals(&rig), [Signal::PrivateText]);
        assert!(rig.answer(&mut call, Answer::Decline).unwrap().is_err());
    }
    assert_eq!(rig.world.done.take(), ["read_notes"; 2]);
}

#[test]
fn what_was_noted_for_later_is_known_when_the_gate_rules() {
    let rig = Rig::new();
    let caller = rig.caller(1, &[]);
    caller.note_later(|known| known.saw_file(NOTE));
    let _call = rig.waiting(
        &caller,
        OPEN,
        json!({"url": format!("https://other.example/{NOTE}")}),
    );
    assert_eq!(signals(&rig), [Signal::PrivateText]);
}

#[test]
fn a_grant_is_its_callers_alone_and_lasts_until_it_is_revoked_or_the_caller_goes() {
    let rig = Rig::new();
    let (one, other) = (rig.caller(1, &[]), rig.caller(2, &[]));
    let grant = || {
        rig.answer(
            &mut rig.waiting(&one, CLICK, json!({"index": 1})),
            Answer::ForConversation,
        )
    };
    grant().unwrap().unwrap();
    assert_eq!(
        Vec::from_iter(rig.session.grants()),
        [Place::Site("shop.example".parse().unwrap())]
    );
    rig.at_once(&one, CLICK, json!({"index": 2})).unwrap();
    drop(rig.waiting(&other, CLICK, json!({"index": 1})));

    rig.session.revoke_all();
    drop(rig.waiting(&one, CLICK, json!({"index": 2})));
    grant().unwrap().unwrap();
    drop(one);
    assert!(rig.session.grants().is_empty());
}

#[test]
fn a_task_is_allowed_until_it_ends_or_the_next_begins() {
    let rig = Rig::new();
    let caller = rig.caller(1, &[]);
    let next = || session::Task {
        tab: caller.tab(),
        ..Default::default()
    };
    let endings: [&dyn Fn(); 3] = [&|| caller.end(), &|| caller.begin(next()), &|| {
        rig.session.revoke_all()
    }];
    for end in endings {
        let mut first = rig.waiting(&caller, CLICK, json!({"index": 1}));
        rig.answer(&mut first, Answer::ForTask).unwrap().unwrap();
        caller.begin_part(next());
        rig.at_once(&caller, CLICK, json!({"index": 1})).unwrap();
        end();
        assert!(rig.session.grants().is_empty());
    }
}

#[test]
fn callers_share_one_queue_and_take_turns_in_a_tab() {
    let rig = Rig::new();
    let callers = [1, 1, 2].map(|tab| rig.caller(tab, &[]));
    let [mut first, mut same_tab, _elsewhere] = callers
        .each_ref()
        .map(|it| rig.waiting(it, CLICK, json!({"index": 1})));
    assert_eq!(rig.session.approvals().len(), 2);
    rig.answer(&mut first, Answer::Once).unwrap().unwrap();
    assert_eq!(rig.session.approvals().len(), 1);
    assert_eq!(same_tab.as_mut().now_or_never(), None);
    assert_eq!(rig.session.approvals().len(), 2);
}

#[test]
fn an_action_that_the_table_calls_a_read_gets_no_permit() {
    let rig = Rig::new();
    assert!(
        rig.at_once(&rig.caller(1, &[]), "browser_hover", json!({"index": 1}))
            .is_err()
    );
    assert!(rig.world.done.take().is_empty());
}

#[test]
fn a_named_control_is_the_one_that_the_gate_judges() {
    let rig = Rig::new();
    let caller = rig.caller(1, &[]);
    let mut call = rig.waiting(
        &caller,
        CLICK,
        json!({"element": "delete account", "tab_id": 77}),
    );
    assert_eq!(signals(&rig), [Signal::Destructive]);
    let result = rig.answer(&mut call, Answer::Once).unwrap().unwrap();
    assert_eq!(
        result.to_wire()["resolved"],
        json!({"/tab_id": null, "/index": 2})
    );
}

#[test]
fn each_call_has_one_row_that_says_how_it_ended() {
    let rig = Rig::new();
    let caller = rig.caller(1, &[]);
    let click = |index: u32| rig.waiting(&caller, CLICK, json!({"index": index}));
    let once = || json!({"allowed": "approved_once"});
    for (index, answer, verdict, outcome) in [
        (1, Answer::Once, once(), None),
        (3, Answer::Once, once(), Some("failed")),
        (1, Answer::Decline, json!("declined"), None),
    ] {
        rig.answer(&mut click(index), answer);
        assert_eq!(rig.log(), row(CLICK, verdict, outcome));
    }

    drop(click(1));
    assert!(rig.session.approvals().is_empty());
    assert_eq!(rig.log(), row(CLICK, json!("unanswered"), Some("stopped")));

    rig.at_once(&caller, CLICK, json!({"index": 9}))
        .unwrap_err();
    assert_eq!(
        rig.log(),
        json!([{"action": CLICK, "host": null, "verdict": "not_run", "outcome": "failed"}])
    );

    rig.world.lacks_access.set(true);
    rig.answer(
        &mut rig.waiting(&caller, "browser_read_page", json!({})),
        Answer::Decline,
    );
    assert_eq!(
        rig.log(),
        row("browser_read_page", json!("access_declined"), None)
    );
}

#[test]
fn a_write_that_is_stopped_or_cut_off_after_it_began_may_have_happened() {
    let rig = Rig::new();
    let caller = rig.caller(1, &[]);
    rig.world.is_slow.set(true);
    let mut call = rig.waiting(&caller, CLICK, json!({"index": 1}));
    assert_eq!(rig.answer(&mut call, Answer::Once), None);
    let uncertain = row(
        CLICK,
        json!({"allowed": "approved_once"}),
        Some("may_have_happened"),
    );
    assert_eq!(json!(*rig.world.log.borrow()), uncertain);
    drop(call);
    assert_eq!(rig.log(), uncertain);

    let mut save = rig.waiting(
        &caller,
        "save_to_knowledge",
        json!({"mode": "create", "title": "t", "content": "c"}),
    );
    assert!(matches!(
        rig.answer(&mut save, Answer::Once),
        Some(Err(ToolError::Uncertain(_)))
    ));
}

#[test]
fn a_workflow_that_is_stopped_says_whether_its_step_had_begun() {
    let rig = Rig::new();
    let caller = rig.caller(
        1,
        &[json!({"name": "w", "steps": [{"capability": "read_notes"}, clicking("Like")]})],
    );
    let last = Rc::new(RefCell::new(None));
    let kept = last.clone();
    caller.observe(move |event| _ = kept.replace(Some(event)));
    rig.world.is_slow.set(true);
    for is_allowed in [false, true] {
        let mut call = rig.waiting(&caller, "w", json!({}));
        is_allowed.then(|| rig.answer(&mut call, Answer::Once));
        drop(call);
        let Some(Event::Progress(progress)) = last.take() else {
            panic!("no progress")
        };
        assert_eq!(
            (progress.results.len(), progress.stage),
            (
                1,
                Stage::Stopped {
                    may_have_happened: is_allowed
                }
            )
        );
    }
}

#[test]
fn a_workflow_stops_at_a_control_that_never_appears() {
    let rig = Rig::new();
    let caller = rig.caller(
        1,
        &[json!({"name": "w", "steps": [clicking("Missing"), {"capability": "read_notes"}]})],
    );
    let error = rig
        .at_once(&caller, "w", json!({}))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("step 1 (browser_click): The page has no button \"Missing\""),
        "{error}"
    );
    assert!(rig.world.done.take().is_empty());
}
