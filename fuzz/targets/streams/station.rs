use conversation::artifact::{Artifact, sources};
use conversation::turn::{Effect, Turn};
use protocol::{Decoder, Event, SessionDetail, error_text, without_lone_surrogates};
use serde_json::Value;

fn decode(bytes: &[u8], size: usize) -> Vec<Event> {
    let (mut decoder, mut events) = (Decoder::default(), Vec::new());
    for chunk in bytes.chunks(size) {
        decoder.push(chunk, &mut events).unwrap();
    }
    events.extend(decoder.finish());
    events
}

/// Chunking changes nothing, no line affects the next, and no pending action is run twice.
pub fn events(bytes: &[u8], size: usize) {
    let events = decode(bytes, size);
    let followed = [bytes, b"\n{\"type\":\"ping\"}"].concat();
    assert_eq!(
        decode(&followed, usize::MAX).split_last(),
        Some((&Event::Ping, &events[..]))
    );
    let (mut turn, mut pending) = (Turn::default(), Vec::new());
    for event in events {
        let had_ended = turn.ending().is_some();
        match turn.apply(event) {
            Some(Effect::Run(request)) => {
                assert!(!had_ended && !pending.contains(&request.id));
                pending.push(request.id);
            }
            Some(Effect::Withdraw(id)) => {
                assert_eq!(pending.extract_if(.., |each| *each == id).count(), 1);
            }
            _ => {}
        }
    }
    show(&turn);
}

/// Mending leaves sound JSON as it is, and any stored conversation can be shown.
pub fn reply(text: &str) {
    let mended = without_lone_surrogates(text);
    assert_eq!(without_lone_surrogates(&mended), mended);
    if serde_json::from_str::<Value>(text).is_ok() {
        assert_eq!(mended, text);
    }
    error_text(text);
    if let Ok(detail) = serde_json::from_str::<SessionDetail>(&mended) {
        for message in detail.messages {
            show(&message.into());
        }
    }
}

fn show(turn: &Turn) {
    sources(&turn.answer.steps);
    for step in &turn.answer.steps {
        Artifact::of(step);
    }
}
