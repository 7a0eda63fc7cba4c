use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::*;
use crate::{Error, Store, document_of, path_beside};

fn add(store: &Store, text: &str) -> Result<(), Error> {
    let added = store.update(|sidecar| {
        sidecar.annotations.push(note(text));
        Ok(())
    });
    added.map(drop)
}

#[test]
fn a_sidecar_is_named_after_its_document() {
    let document = Path::new("/dir/plän 1.MD");

    assert_eq!(path_beside(document), Path::new("/dir/.plän 1.MD.mindle.json"));
    assert_eq!(document_of(&path_beside(document)).as_deref(), Some(document));
    assert_eq!(document_of(document), None);
}

#[test]
fn concurrent_writers_lose_nothing_and_leave_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path().join("notes"));

    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..10 {
                    add(&store, "n").unwrap();
                }
            });
        }
    });

    assert_eq!(store.load().unwrap().annotations.len(), 40);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_save_by_a_program_that_takes_no_lock_is_built_on() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path().join("notes"));
    let mut interloper = Some(SWIFT);

    let saved = store.update(|sidecar| {
        if let Some(text) = interloper.take() {
            fs::write(store.path(), text).unwrap();
        }
        sidecar.annotations.push(note("ours"));
        Ok::<_, Error>(())
    });

    assert_eq!(saved.unwrap().1.annotations.len(), 4);
    assert_eq!(store.load().unwrap().annotations.len(), 4);
}

#[test]
fn a_write_keeps_the_sidecars_permissions_and_symlink() {
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("real");
    let link = folder.path().join("link");
    add(&Store::at(real.clone()).as_private_as(0o400), "first").unwrap();
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o660)).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();

    add(&Store::at(link.clone()), "second").unwrap();

    assert!(link.is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o660);
    assert_eq!(Store::at(real).load().unwrap().annotations.len(), 2);
}

#[test]
fn moved_notes_join_those_at_the_destination() {
    let folder = tempfile::tempdir().unwrap();
    let [from, to] = ["from", "to"].map(|name| Store::at(folder.path().join(name)));
    add(&from, "moving").unwrap();
    add(&to, "resident").unwrap();

    from.move_to(&to).unwrap();

    assert!(!from.path().exists());
    assert_eq!(to.load().unwrap().annotations.len(), 2);
}
