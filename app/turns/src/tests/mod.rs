mod runs;
mod store;

use crate::turn::{Cause, Prompt, Speaker, Turn};

#[test]
fn a_title_keeps_notes_apart_and_runs_a_prompt_on() {
    let title = |cause| {
        Turn::new(1, Speaker::default(), Prompt::new(cause, "Use  Redis\n\nwhy ten?", Vec::new()), "".into()).title()
    };

    assert_eq!(title(Cause::Note), "Use Redis · why ten?");
    assert_eq!(title(Cause::Prompt), "Use Redis why ten?");
}
