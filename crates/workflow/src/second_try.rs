//! Early releases saved a refused value along with its correction. Such a workflow has two inputs of
//! one label, and nothing in it tells it for certain from one that adds two items.

use crate::{
    Workflow,
    draft::{Draft, Entry, entries},
    reference, target,
};

#[derive(Debug, Clone, PartialEq)]
pub struct SecondTry {
    /// That of the input.
    pub label: String,
    /// The workflow with the second try alone.
    pub mended: Workflow,
    /// The first value was never sent, or only a part of the form was filled in again.
    pub is_likely: bool,
}

impl Workflow {
    pub fn second_try(&self) -> Option<SecondTry> {
        let mut draft = Draft::of(self);
        let (label, is_likely) = drop_first_try(&mut draft)?;
        while drop_first_try(&mut draft).is_some() {}
        draft.drop_unused_inputs();
        Some(SecondTry {
            label,
            mended: draft.build().ok()?,
            is_likely,
        })
    }
}

fn drop_first_try(draft: &mut Draft) -> Option<(String, bool)> {
    let all = entries(&draft.steps);
    let input_of = |entry: &Entry| {
        let name = *reference::inputs_in(&entry.value).first()?;
        draft.inputs.iter().find(|input| input.name == name)
    };
    let sends = |at: &usize| draft.steps[*at].sends();
    let end = draft.steps.len();
    let mut pairs = all.iter().flat_map(|it| all.iter().map(move |to| (it, to)));
    let (first, label, sent, is_likely) = pairs.find_map(|(first, second)| {
        let (one, other) = (input_of(first)?, input_of(second)?);
        let is_twin = first.step < second.step
            && first.has_same_control(second)
            && one.name != other.name
            && one.description == other.description
            && !one.description.is_empty();
        let label = is_twin.then(|| one.description.clone())?;
        let sent = match Vec::from_iter((first.step..second.step).filter(sends))[..] {
            [] => return Some((first, label, None, true)),
            [sent] => sent,
            _ => return None,
        };
        let again = (second.step..end).find(sends)?;
        let [before, after] = [sent, again].map(|at| &draft.steps[at].input["target"]);
        let begun = (0..first.step).rfind(sends).map_or(0, |at| at + 1);
        let count =
            |from, to| Vec::from_iter(all.iter().filter(|it| (from..=to).contains(&it.step)));
        let is_part = count(sent + 1, again).len() < count(begun, sent).len();
        target::is_same(before, after).then_some((first, label, Some(sent), is_part))
    })?;
    match sent {
        Some(sent) if draft.steps[sent].input["press_enter"] == true => {
            draft.steps[sent].input["press_enter"] = false.into();
        }
        Some(sent) => _ = draft.steps.remove(sent),
        None => {}
    }
    draft.remove_entry(first);
    Some((label, is_likely))
}
