use std::fs;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const DAY: u64 = 24 * 3600;

fn id(number: u64) -> VersionId {
    VersionId::of(number.to_string().as_bytes())
}

fn at(seconds: u64) -> Timestamp {
    (SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).into()
}

/// A save at each of these times, whose text is that number.
fn saves(times: impl IntoIterator<Item = u64>) -> History {
    let mut history = History::default();
    for time in times {
        history.add(Version { id: id(time), at: at(time), cause: Cause::Saved, by: Maker::Outside });
    }
    history
}

fn times_after_thinning(mut history: History, now: u64, bytes_each: u64) -> Vec<i64> {
    history.thin(&HashSet::new(), at(now), |_| bytes_each);
    history.versions.iter().map(|version| version.at.utc().timestamp()).collect()
}

fn verdict_on(version: VersionId) -> Verdict {
    Verdict {
        reviews: Vec::new(),
        version,
        is_approval: true,
        is_on_file_alone: false,
        message: String::new(),
        at: at(0),
        reverted: vec![],
        edited: vec![],
    }
}

#[test]
fn a_burst_leaves_its_last_save_unless_someone_else_saved_in_it() {
    let mut history = saves([10, 11, 12, 60, 61, 62]);
    assert_eq!(times_after_thinning(history.clone(), 100, 1), [12, 62]);

    history.versions[4].by = Maker::Agent(Some("codex".into()));

    assert_eq!(times_after_thinning(history, 100, 1), [12, 60, 61, 62]);
}

#[test]
fn spare_versions_go_by_age_by_number_and_by_size() {
    let mut history = saves([10]);
    for day in [1, 2] {
        history.versions.extend(saves([day * DAY]).versions);
        history.thin(&HashSet::new(), at(day * DAY), |_| 1);
    }
    assert_eq!(times_after_thinning(history, 31 * DAY + 20, 1), [DAY as i64, 2 * DAY as i64]);
    assert_eq!(times_after_thinning(saves((1..=100).map(|step| step * 10)), 2000, 1)[0], 500);
    assert_eq!(times_after_thinning(saves([10, 20, 30, 40]), 100, 16 << 20), [20, 30, 40]);
}

#[test]
fn a_version_ages_from_when_it_was_replaced_whatever_the_times_say() {
    // The second save may be a file that was moved here with its old time.
    for replaced in [31 * DAY, 20] {
        assert_eq!(times_after_thinning(saves([10, replaced]), 31 * DAY, 1), [10, replaced as i64]);
    }
}

#[test]
fn a_clock_that_is_set_back_makes_no_burst() {
    assert_eq!(times_after_thinning(saves([7000, 7100, 3600, 3700]), 3700, 1), [7000, 7100, 3600, 3700]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn thinning_keeps_all_that_is_pointed_to_and_a_bounded_rest(
        times in prop::collection::btree_set(0..600u64, 1..200),
        picks in prop::array::uniform3(any::<prop::sample::Index>()),
        days in 0..60u64,
    ) {
        let times = Vec::from_iter(times);
        let [accepted, judged, pinned] = picks.map(|pick| id(*pick.get(&times)));
        let mut history = saves(times.clone());
        history.accepted = Some(accepted);
        history.verdicts.push(verdict_on(judged));

        let needed = history.thin(&HashSet::from([pinned]), at(600 + days * DAY), |_| 1);

        for kept in [accepted, judged, pinned, id(times[times.len() - 1])] {
            prop_assert!(history.has(kept) && needed.contains(&kept));
        }
        prop_assert!(history.versions.len() <= 54 && needed.len() == history.versions.len());
        prop_assert!(history.versions.is_sorted_by_key(|version| version.at));
    }
}

fn stored(texts: &[&str]) -> (tempfile::TempDir, Versions, Vec<VersionId>) {
    let root = tempfile::tempdir().unwrap();
    let mut versions = Versions::of(&DataFolder::new(root.path().to_owned()));
    let ids = texts.iter().map(|text| save(&mut versions, text).0).collect();
    (root, versions, ids)
}

fn save(versions: &mut Versions, text: &str) -> (VersionId, Option<String>) {
    let document = Arc::new(Document::from_markdown(text.into()));
    let version = Version { id: document.version(), at: Timestamp::now(), cause: Cause::Edited, by: Maker::Person };
    let problem = versions.update(std::slice::from_ref(&document), &HashSet::new(), |history| history.add(version));
    (document.version(), problem.unwrap())
}

#[test]
fn a_text_is_stored_once_and_small_and_comes_back_whole() {
    let long = "A line that repeats.\r\n".repeat(5000);

    let (_root, versions, ids) = stored(&[&long, "é", &long]);

    assert_eq!(versions.history().unwrap().unwrap().versions.len(), 3);
    assert_eq!(versions.texts.ids().len(), 2);
    assert!(versions.texts.metadata(ids[0]).unwrap().len() < long.len() as u64 / 10);
    assert_eq!([versions.text(ids[0]).unwrap(), versions.text(ids[1]).unwrap()], [long, "é".into()]);
}

#[test]
fn a_text_that_is_emptied_cut_or_swapped_is_refused_and_then_stored_anew() {
    let (root, versions, ids) = stored(&["one", "other"]);
    let [one, other] = [0, 1].map(|index| versions.folder.path().join(texts::file_name(ids[index])));
    let whole = fs::read(&one).unwrap();

    for damage in [Vec::new(), whole[..whole.len() - 3].to_vec(), fs::read(other).unwrap()] {
        fs::write(&one, damage).unwrap();
        assert!(matches!(versions.text(ids[0]), Err(Error::DamagedVersion(_))));
    }

    save(&mut Versions::of(&DataFolder::new(root.path().to_owned())), "one");
    assert_eq!(versions.text(ids[0]).unwrap(), "one");
    assert!(matches!(versions.text(id(7)), Err(Error::UnknownVersion(_))));
}

#[test]
fn a_damaged_history_is_set_aside_and_costs_no_text() {
    let (_root, mut versions, ids) = stored(&["one"]);
    fs::write(versions.folder.path().join(HISTORY), "{").unwrap();

    let (_, problem) = save(&mut versions, "two");

    assert!(problem.unwrap().contains("history.json.damaged"));
    assert_eq!(versions.text(ids[0]).unwrap(), "one");
}
