use serde_json::{Value, json};

use crate::stream::{Parser, Piece};

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    text: String,
    reasoning: String,
    gathered: String,
    flaw: Option<String>,
}

fn parse<'a>(chunks: impl Iterator<Item = &'a [u8]>) -> Outcome {
    let (mut parser, mut pieces, mut outcome) = (Parser::default(), Vec::new(), Outcome::default());
    let mut chunks = chunks.fuse();
    while !parser.is_over() {
        let flaw = parser.push(chunks.next(), &mut pieces).err();
        outcome.flaw = flaw.map(|flaw| format!("{flaw:?}"));
    }
    for piece in pieces {
        match piece {
            Piece::Text(text) => outcome.text += &text,
            Piece::Reasoning(text) => outcome.reasoning += &text,
            Piece::TextWasReasoning => outcome.reasoning.extend(outcome.text.drain(..)),
            Piece::Call(position) => assert!(position < parser.gathered().calls.len()),
        }
    }
    assert!(outcome.flaw.is_some() || parser.gathered().ending.is_some());
    for call in &parser.gathered().calls {
        let replayed = call.to_wire();
        let arguments = replayed["function"]["arguments"].as_str().unwrap();
        assert!(
            serde_json::from_str::<Value>(arguments)
                .unwrap()
                .is_object()
        );
    }
    outcome.gathered = format!("{:?}", parser.gathered());
    outcome
}

/// Chunking changes nothing, a stream ends or is flawed, and each call can be replayed.
pub fn reply(bytes: &[u8], size: usize) {
    assert_eq!(parse(bytes.chunks(size)), parse([bytes].into_iter()));
}

/// However the words are divided among events, only tags and blank space are lost.
pub fn words(words: &str, size: usize) {
    let characters: Vec<_> = words.chars().take(200).collect();
    let sent_in = |size| {
        let events = characters.chunks(size).map(|content| {
            let delta = json!({"content": String::from_iter(content)});
            format!("data: {}\n\n", json!({"choices": [{"delta": delta}]}))
        });
        let wire: String = events.chain(["data: [DONE]".into()]).collect();
        parse([wire.as_bytes()].into_iter())
    };
    let whole = sent_in(usize::MAX);
    assert_eq!(sent_in(size), whole);
    let substance = |text: &str| {
        let kept = |c: &char| !c.is_whitespace() && !"</think>".contains(*c);
        text.chars().filter(kept).count()
    };
    assert_eq!(
        substance(&whole.text) + substance(&whole.reasoning),
        substance(&String::from_iter(characters))
    );
}
