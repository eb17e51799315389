use actions::{Answer, CapabilityCall, Gate, Operation, Permit, Preferences, Ruling, SaveRequest};
use serde_json::json;

fn approved(operation: Operation) -> Permit {
    let mut gate = Gate::default();
    let Ruling::Ask(pending) = gate.rule(operation, &Preferences::default()) else {
        panic!("it did not ask")
    };
    gate.settle(pending, Answer::Once).unwrap()
}

#[test]
fn a_permit_yields_the_save_or_the_call_that_was_approved_and_nothing_else() {
    let request = SaveRequest::Create {
        scope: Default::default(),
        title: "t".into(),
        content: "c".into(),
    };
    let call = CapabilityCall {
        definition: None,
        name: "deploy".into(),
        read_only: false,
        input: json!({"to": "test"}),
    };
    let to_save = || {
        approved(Operation::Save {
            request: request.clone(),
            known_as: None,
        })
    };
    let to_call = || approved(Operation::Capability(call.clone()));
    assert_eq!(to_save().into_save().unwrap().into_request(), request);
    assert_eq!(to_call().into_capability().unwrap().into_call(), call);
    assert!(to_save().into_capability().is_none() && to_call().into_save().is_none());
}
