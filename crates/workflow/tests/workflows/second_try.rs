use serde_json::{Value, json};
use workflow::Workflow;

/// As release 0.1 saved it. A word is an input that is typed into the field of its stem, or `go`.
fn early(words: &str) -> Workflow {
    let (mut inputs, mut steps) = (json!({}), Vec::<Value>::new());
    for word in words.split(' ') {
        let label = word.trim_end_matches("_2");
        let target = json!({"role": "textbox", "name": label});
        steps.push(match word {
            "go" => json!({"capability": "browser_click", "input": {"target": target}}),
            _ => {
                inputs[word] = json!({"description": label, "default": word});
                let text = format!("{{{{inputs.{word}}}}}");
                json!({"capability": "browser_type", "input": {"target": target, "text": text}})
            }
        });
    }
    Workflow::parse(&json!({"name": "w", "inputs": inputs, "steps": steps})).unwrap()
}

#[test]
fn a_first_try_is_likely_to_be_one_unless_the_whole_form_was_filled_in_again() {
    for (saved, mended, is_likely) in [
        ("name mail go mail_2 go", "name mail_2 go", true),
        ("mail mail_2 go", "mail_2 go", true),
        ("item go item_2 go", "item_2 go", false),
    ] {
        let found = early(saved).second_try().unwrap();
        assert_eq!(
            (found.mended, found.is_likely),
            (early(mended), is_likely),
            "{saved}"
        );
    }
    assert_eq!(early("name go mail go").second_try(), None);
}
