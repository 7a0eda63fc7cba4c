//! Random commits, rebases, merges, switches, renames, marks and verdicts, against a record of the lines that were shown.
//!
//! It drives the session as the window does. No two lines are alike, so a line stands for the change that wrote it.

use std::collections::{BTreeMap, BTreeSet};

use mindle_agents::Decision;
use mindle_library::DocumentEdit;
use mindle_review::{ReviewAction, SetView, Shown, ShownFiles, Status, Viewed};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const FILES: [&str; 3] = ["a.py", "b.py", "c.py"];

#[derive(Clone, Debug)]
enum Step {
    /// The agent rewrites one of the lines that the trunk leaves alone.
    Edit {
        file: usize,
        line: usize,
    },
    Commit,
    Amend,
    Rename(usize),
    TrunkMoves {
        file: usize,
        is_rebased: bool,
    },
    Switch,
    Look(Ends),
    Mark(usize),
    /// With a bit for each file that was on screen.
    Verdict(u8),
    RevertRound,
}

fn step() -> impl Strategy<Value = Step> {
    let scopes = vec![
        Ends::default(),
        Ends::uncommitted(),
        Ends::since_verdict(),
        Ends::since_verdict(),
        Ends::from_base("HEAD^!"),
    ];
    prop_oneof![
        6 => (0..3usize, 0..4usize).prop_map(|(file, line)| Step::Edit { file, line }),
        2 => Just(Step::Commit),
        1 => Just(Step::Amend),
        1 => (0..3usize).prop_map(Step::Rename),
        2 => (0..3usize, any::<bool>()).prop_map(|(file, is_rebased)| Step::TrunkMoves { file, is_rebased }),
        1 => Just(Step::Switch),
        3 => proptest::sample::select(scopes).prop_map(Step::Look),
        3 => (0..3usize).prop_map(Step::Mark),
        3 => any::<u8>().prop_map(Step::Verdict),
        2 => Just(Step::RevertRound),
    ]
}

/// What has happened on one branch.
#[derive(Default)]
struct Branch {
    /// Added lines of a file that was marked, and of one that was on screen at a verdict.
    marked: BTreeSet<String>,
    on_screen: BTreeSet<String>,
    /// The agent's lines at the last verdict, if that was on the working tree.
    at_verdict: Option<BTreeSet<String>>,
}

struct World {
    project: Project,
    session: Arc<Session>,
    /// The one that is checked out is first.
    branches: [(&'static str, Branch); 2],
    edits: usize,
}

fn lines_by(maker: &str, text: &str) -> BTreeSet<String> {
    text.lines().filter(|line| line.starts_with(maker)).map(str::to_owned).collect()
}

impl World {
    fn new() -> Self {
        let texts = FILES.map(|name| (0..40).map(|line| format!("{name} {line}\n")).collect::<String>());
        let project = Project::with(&[0, 1, 2].map(|index| (FILES[index], &*texts[index])));
        git(&project.root, "commit --allow-empty --message=Begin");
        git(&project.root, "branch other main");
        git(&project.root, "checkout other");
        git(&project.root, "commit --allow-empty --message=Other");
        git(&project.root, "checkout work");
        let session = Session::new(project.folder.path().join("data"));
        session.handle(person(), Request::OpenChanges(project.root.clone())).unwrap();
        Self { project, session, branches: ["work", "other"].map(|name| (name, Branch::default())), edits: 0 }
    }

    fn git(&self, arguments: &str) -> String {
        git(&self.project.root, arguments)
    }

    fn commit(&self) {
        self.git("add --all");
        self.git("commit --allow-empty --message=Step");
    }

    fn path_of(&self, file: usize) -> PathBuf {
        let first = self.project.root.join(FILES[file]);
        if first.exists() { first } else { first.with_extension("pyw") }
    }

    fn rewrite(&mut self, file: usize, line: usize, maker: &str) {
        self.edits += 1;
        let text = std::fs::read_to_string(self.path_of(file)).unwrap();
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        lines[line] = format!("{maker} {}", self.edits);
        std::fs::write(self.path_of(file), lines.join("\n") + "\n").unwrap();
    }

    fn on_disk(&self, maker: &str) -> BTreeMap<PathBuf, BTreeSet<String>> {
        (0..3)
            .map(|file| self.path_of(file))
            .map(|path| (path.clone(), lines_by(maker, &std::fs::read_to_string(path).unwrap())))
            .collect()
    }

    fn all_on_disk(&self, maker: &str) -> BTreeSet<String> {
        self.on_disk(maker).into_values().flatten().collect()
    }

    fn ask(&self, request: Request) -> Result<(), mindle_session::Error> {
        self.session.handle(Actor::Window("reader".into()), request).map(drop)
    }

    fn act(&self, action: ReviewAction) -> Result<(), mindle_session::Error> {
        self.ask(Request::ActOnReview(self.session.snapshot().tabs[0].id, action))
    }

    /// As it is on disk now, with every file loaded.
    fn set(&self) -> Arc<SetView> {
        self.ask(Request::Refresh).unwrap();
        let current = || self.session.snapshot().sets().next().unwrap().clone();
        self.act(ReviewAction::Want(current().rows.iter().map(|row| row.entry.path.clone()).collect())).unwrap();
        assert_eq!(current().problem, None);
        current()
    }

    /// The agent's lines that a row shows as added.
    fn added_in(row: &mindle_review::ReviewFile) -> BTreeSet<String> {
        let [before, after] =
            row.comparison().map_or([""; 2], |own| [own.texts.before.source(), own.texts.after.source()]);
        &lines_by("agent", after) - &lines_by("agent", before)
    }

    fn take(&mut self, step: &Step) {
        match step {
            Step::Edit { file, line } => self.rewrite(*file, 2 + 6 * line, "agent"),
            Step::Commit => self.commit(),
            Step::Amend => drop(self.git("commit --all --amend --allow-empty --message=Amended")),
            Step::Rename(file) => {
                std::fs::rename(self.path_of(*file), self.path_of(*file).with_extension("pyw")).unwrap()
            }
            Step::TrunkMoves { file, is_rebased } => {
                self.commit();
                self.git("checkout main");
                self.rewrite(*file, 35, "trunk");
                self.commit();
                self.git(&format!("checkout {}", self.branches[0].0));
                self.git(if *is_rebased { "rebase main" } else { "merge --no-edit main" });
            }
            Step::Switch => {
                self.commit();
                self.branches.swap(0, 1);
                self.git(&format!("checkout {}", self.branches[0].0));
            }
            Step::Look(ends) => {
                let looked = self.act(ReviewAction::Compare(ends.clone()));
                assert!(looked.is_ok() || self.set().rounds.is_empty());
            }
            Step::Mark(index) => self.mark(*index),
            Step::Verdict(bits) => self.judge(*bits),
            Step::RevertRound => self.revert_round(),
        }
    }

    fn mark(&mut self, index: usize) {
        let set = self.set();
        let Some(row) = set.rows.get(index).filter(|row| row.entry.status != Status::Unchanged) else { return };
        self.branches[0].1.marked.extend(Self::added_in(row));
        self.act(ReviewAction::MarkViewed {
            path: row.entry.path.clone(),
            shown: row.entry.content.clone(),
            is_viewed: true,
        })
        .unwrap();
    }

    fn judge(&mut self, bits: u8) {
        let set = self.set();
        let rows: Vec<_> =
            set.rows.iter().enumerate().filter(|(index, _)| bits >> index & 1 == 1).map(|(_, row)| row).collect();
        let on_screen = rows.iter().map(|row| row.entry.path.clone()).collect();
        let shown = Shown::Files(ShownFiles { review: set.review, listing: set.listing.clone(), on_screen });
        let (decision, message) = (Decision::ChangesRequested, String::new());
        self.ask(Request::GiveVerdict { document: set.whole.id, reviews: Vec::new(), shown, decision, message })
            .unwrap();

        let (on_disk, all) = (self.on_disk("agent"), self.all_on_disk("agent"));
        let round = self.set().rounds.last().unwrap().clone();
        let branch = &mut self.branches[0].1;
        branch.on_screen.extend(rows.into_iter().flat_map(Self::added_in));
        branch.at_verdict = set.listing.is_of_working_tree().then_some(all);
        for (path, lines) in on_disk {
            let was_shown = lines.iter().all(|line| branch.marked.contains(line) || branch.on_screen.contains(line));
            assert!(was_shown || round.not_viewed.contains(&path), "{path:?} is missing from {:?}", round.not_viewed);
        }
    }

    fn revert_round(&mut self) {
        let Some(expected) = self.branches[0].1.at_verdict.clone() else { return };
        let of_trunk = self.all_on_disk("trunk");
        self.act(ReviewAction::Compare(Ends::since_verdict())).unwrap();
        for row in self.set().rows.iter().filter(|row| row.entry.status != Status::Unchanged) {
            let (path, shown) = (row.entry.path.clone(), row.entry.content.clone());
            let action = match row
                .comparison()
                .filter(|_| row.entry.status == Status::Modified && !row.detail.as_ref().unwrap().is_narrowed)
            {
                Some(all) => Action::EditDocument {
                    shown: all.texts.after.version(),
                    edit: DocumentEdit::Revert(all.clone(), all.whole()),
                },
                None => {
                    self.act(ReviewAction::RevertFile { path, shown }).unwrap();
                    continue;
                }
            };
            self.ask(Request::Act(Recipient::InSet(self.session.snapshot().tabs[0].id, path), action)).unwrap();
        }
        assert_eq!((self.all_on_disk("agent"), self.all_on_disk("trunk")), (expected, of_trunk));
    }

    /// Whatever a row does not mark as new, in a scope that ends in the files, has been marked or is older than its base.
    fn check(&self) {
        let set = self.set();
        if set.listing.ends != Ends::default() {
            return;
        }
        let on_disk = self.on_disk("agent");
        for row in set.rows.iter().filter(|row| row.entry.status != Status::Unchanged) {
            let new = if row.viewed == Viewed::Yes { BTreeSet::new() } else { Self::added_in(row) };
            let counted_as_viewed = &on_disk[&row.entry.path] - &new;
            assert!(counted_as_viewed.is_subset(&self.branches[0].1.marked), "{counted_as_viewed:?} were never marked");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(25), failure_persistence: None, max_shrink_iters: 60, ..ProptestConfig::default() })]

    #[test]
    fn only_what_was_shown_counts_as_viewed_and_a_reverted_round_is_the_last_on_todays_base(steps in proptest::collection::vec(step(), 20..30)) {
        let mut world = World::new();
        for step in &steps {
            world.take(step);
            world.check();
        }
        world.session.finish();
    }
}
