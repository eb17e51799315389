use actions::{Action, Call, Key, as_understood};
use serde_json::Value;

/// The words that a card shows for a key name that same key.
pub fn key(text: &str) {
    if let Ok(key) = text.parse::<Key>() {
        assert_eq!(key.to_string().parse().as_ref(), Ok(&key), "{text:?}");
    }
}

/// The arguments that a workflow records make the same call as those that the model wrote.
pub fn call(arguments: &Value) {
    for action in Action::ALL {
        if let Ok(call) = Call::parse(action.name(), arguments) {
            let understood =
                as_understood(action.name(), arguments, &serde_json::Value::Null).unwrap();
            assert_eq!(
                Call::parse(action.name(), &understood),
                Ok(call),
                "{arguments}"
            );
        }
    }
}
