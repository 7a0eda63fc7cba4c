use std::fs::File;
use std::time::{Duration, SystemTime};

use mindle_storage::DataFolder;

use crate::store::Store;
use crate::turn::{Cause, Prompt, Speaker, Turn};

fn store_with(count: u64, data: &DataFolder) -> Store {
    let store = Store { folder: data.child("turns").child("repository").child("worktree") };
    for id in 1..=count {
        store.make_room_for(id).unwrap();
        store
            .save(&Turn::new(id, Speaker::default(), Prompt::new(Cause::Prompt, "Go", Vec::new()), "".into()))
            .unwrap();
    }
    store
}

#[test]
fn the_oldest_batch_goes_when_a_sixth_begins() {
    let folder = tempfile::tempdir().unwrap();

    let turns = store_with(251, &DataFolder::new(folder.path().to_owned())).turns();

    assert_eq!((turns[0].id, turns.len()), (51, 201));
}

#[test]
fn a_batch_goes_a_month_after_its_last_turn() {
    let folder = tempfile::tempdir().unwrap();
    let data = DataFolder::new(folder.path().to_owned());
    let store = store_with(101, &data);
    for (id, days) in [(1, 31), (51, 29)] {
        let then = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        File::open(store.batch_of(id).path()).unwrap().set_modified(then).unwrap();
    }

    crate::remove_old(&data).unwrap();

    assert_eq!(store.turns()[0].id, 51);
}
