use super::*;

#[test]
fn a_note_or_reply_that_is_sent_twice_is_added_once() {
    let mut scene = Scene::new(PLAN);
    let id = scene.annotate("gateway", "Which?");
    let message = scene.reply(&codex(), id, "Ours.");

    scene.change(&codex(), id, Change::Reply { message, text: "Ours.".into() }).unwrap();
    scene.edit(&reader(), |editor| editor.annotate(id, &Target::Anchor(Default::default()), &"Again".into())).unwrap();

    assert_eq!(posts(scene.note(id)).map(|post| post.text).collect::<Vec<_>>(), ["Which?", "Ours."]);
    assert_eq!(scene.events, [EventKind::Created, EventKind::ThreadReply]);
}

#[test]
fn a_stale_revision_changes_nothing_and_quotes_the_thread() {
    let mut scene = Scene::new(PLAN);
    let id = scene.annotate("gateway", "Which?");
    let read = note_revision(scene.note(id));
    scene.reply(&reader(), id, "And why?");

    let refusal = scene.edit(&codex(), |editor| editor.change(id, &Change::Dismiss, Some(&read))).unwrap_err();

    assert!(refusal.to_string().contains("reader: \"And why?\"") && scene.note(id).is_open());
}

#[test]
fn only_its_author_edits_a_post_and_only_a_persons_mention_assigns() {
    let mut scene = Scene::new(PLAN);
    let id = scene.annotate("gateway", "Which? @nobody");
    scene.reply(&codex(), id, "Ask @reader.");
    assert_eq!(scene.note(id).assignee(), None);

    let refusal = scene.change(&codex(), id, Change::Edit { message: None, text: "Mine".into() });
    scene.reply(&reader(), id, "You, @Codex!");

    assert!(matches!(refusal, Err(Error::NotTheAuthor)));
    assert_eq!(scene.note(id).assignee(), Some("codex"));
}

#[test]
fn undoing_a_step_leaves_what_others_did_since() {
    let mut scene = Scene::new(PLAN);
    let empty = scene.sidecar.clone();
    let id = scene.annotate("gateway", "Which?");
    let open = scene.sidecar.clone();
    scene.change(&reader(), id, Change::Dismiss).unwrap();
    let steps = [NoteStep::between(id, &open, &scene.sidecar), NoteStep::between(id, &empty, &open)];
    scene.reply(&codex(), id, "Ours.");

    for step in steps {
        step.unwrap().take_back(&mut scene.sidecar);
    }

    assert!(scene.note(id).is_open() && scene.note(id).thread.len() == 1);
}

#[test]
fn a_note_is_unanswered_until_an_agent_has_the_last_word() {
    let mut scene = Scene::new(PLAN);
    let id = scene.annotate("gateway", "Which?");
    let waits_as = |scene: &Scene| unanswered(&scene.sidecar, scene.note(id)).map(|event| event.kind);
    assert_eq!(waits_as(&scene), Some(EventKind::Created));

    scene
        .change(&codex(), id, Change::Clear { message: Id::random(), summary: "Done.".into(), edits: Vec::new() })
        .unwrap();
    assert_eq!(waits_as(&scene), None);
    let cleared = scene.sidecar.clone();

    scene.change(&reader(), id, Change::Reopen).unwrap();
    assert_eq!(waits_as(&scene), Some(EventKind::Reopened));
    assert!(events_from_outside(&scene.sidecar, &cleared).is_empty());
    assert_eq!(events_from_outside(&cleared, &scene.sidecar).len(), 1);
}

#[test]
fn a_query_goes_by_status_names_and_words_in_the_passage_as_it_is_now() {
    let mut scene = Scene::new(PLAN);
    let [gateway, backups] = ["The gateway allows", "Backups run every night"].map(|quote| scene.annotate(quote, "?"));
    scene.change(&reader(), gateway, Change::Dismiss).unwrap();
    scene.rewrite(&PLAN.replace("every night", "every other night"));
    let placed = PlacedNotes::new(Arc::new(scene.sidecar.clone()), &scene.pins);
    let found = |query: Query| -> Vec<_> {
        placed.iter().filter(|note| query.admits(scene.pins.document(), *note)).map(|note| note.annotation.id).collect()
    };

    assert_eq!(found(Query::default()), [backups]);
    assert_eq!(found(Query { showing: Showing::Closed, author: Some("READER".into()), ..Query::default() }), [gateway]);
    assert_eq!(found(Query { showing: Showing::Resolved, ..Query::default() }), []);
    assert_eq!(found(Query { showing: Showing::All, words: "OTHER night".into(), ..Query::default() }), [backups]);
}
