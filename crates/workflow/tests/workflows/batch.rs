use serde_json::{Value, json};
use workflow::{
    batch::{Batch, RowState},
    history::Ending,
};

use crate::table::{guests, read};

fn batch(text: &str) -> Batch {
    Batch::new("a.csv".into(), None, read(text).unwrap())
}

#[test]
fn an_empty_cell_is_not_the_default_and_what_the_file_lacks_is_shared() {
    let shared = json!({"full_name": "Ann", "town": "Oslo", "sum": "1", "pin": "7"});
    let inputs = batch("Full name,Town,Sum\nBo,,\n").inputs(0, &guests(), &shared);
    assert_eq!(inputs, json!({"pin": "7", "full_name": "Bo", "town": ""}));
}

#[test]
fn a_stopped_row_waits_again_only_if_it_cannot_have_sent_anything() {
    for (done, may_have_happened, state) in [
        (0, true, RowState::Waiting),
        (1, false, RowState::Waiting),
        (1, true, RowState::Unsure),
        (2, false, RowState::Unsure),
    ] {
        let (results, ending) = (
            vec![String::new(); done],
            Ending::Stopped { may_have_happened },
        );
        assert_eq!(
            batch("Town\na").state_after(&guests(), &Value::Null, &results, &ending),
            state
        );
    }
}

#[test]
fn a_file_that_is_picked_again_goes_on_with_the_rows_that_have_not_run() {
    let mut first = batch("Town\na\nbad\na\nc\n");
    first.rows[0].state = RowState::Done(String::new());
    first.rows[1].state = RowState::Failed(String::new());
    let mut mended = batch("Town\na\ngood\na\nc\n");
    mended.go_on_from(&first);
    assert_eq!(
        Vec::from_iter(std::iter::from_fn(|| mended.take())),
        [1, 2, 3]
    );
}
