//! A folder's changes in the window, on real repositories.

mod across_files;
mod approving;
mod as_an_editor;
mod beside_a_tab;
mod branch_model;
mod branches;
pub mod committing;
mod every_action;
mod model;
mod notes;
pub mod overview;
mod reading;
mod rounds;
mod told_once;
pub mod turns;
mod vanished;
mod whole_files;
mod writing;

use std::process::Command;

use mindle_agents::Requester;
use mindle_review::Ends;

use super::*;

const ALT: Modifiers = Modifiers::ALT;
const SIGNING: &str = "import hmac\n\n\ndef verify(a, b):\n    return hmac.compare_digest(a, b)\n";

fn numbered(count: usize) -> String {
    (1..=count).map(|number| format!("step_{number} = {number}\n")).collect()
}

/// A repository in which an agent is at work.
pub struct Project {
    pub root: PathBuf,
    folder: TempDir,
}

impl Project {
    pub fn without_git(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("courier");
        std::fs::create_dir(&root).unwrap();
        for (name, text) in files {
            write(&root, name, text);
        }
        Self { root, folder }
    }

    /// With these files on main, and another branch checked out.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::without_git(files);
        git(&project.root, "init --initial-branch=main");
        git(&project.root, "add --all");
        // At a fixed time, since the commit's id is in pictures of the window.
        let mut commit = git_command(&project.root, "commit --allow-empty --message=Start");
        output_of(commit.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2025-01-01T00:00:00Z"))));
        git(&project.root, "checkout -b work");
        project
    }

    pub fn saving(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        write(&self.root, name, content);
        self
    }

    pub fn removing(self, name: &str) -> Self {
        std::fs::remove_file(self.root.join(name)).unwrap();
        self
    }

    pub fn review(self) -> Reader {
        let session = Session::new(self.folder.path().join("data"));
        session.take_over();
        session.handle(person(), Request::OpenChanges(self.root.clone())).unwrap();
        let mut reader = Reader::start(session, self.root, self.folder, Some("reader"));
        reader.harness.set_size([1300.0, 880.0].into());
        reader.take_in_the_page();
        reader
    }
}

fn write(root: &Path, name: &str, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    std::fs::write(root.join(name), content).unwrap();
}

fn git(root: &Path, arguments: &str) -> String {
    output_of(&mut git_command(root, arguments))
}

fn git_command(root: &Path, arguments: &str) -> Command {
    let mut git = Command::new("git");
    git.current_dir(root).env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    git.args(arguments.split(' '));
    git
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

impl Reader {
    fn git(&mut self, arguments: &str) -> String {
        let output = git(&self.path, arguments);
        self.look_at_disk();
        output
    }

    pub fn agent_saves(&mut self, name: &str, text: &str) {
        write(&self.path, name, text);
        self.look_at_disk();
    }

    fn look_at_disk(&mut self) {
        self.session.handle(person(), Request::Refresh).unwrap();
        self.take_in_the_page();
    }

    /// A key, and the time to take in what it does.
    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.press(modifiers, key);
        self.take_in_the_page();
    }

    fn file(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.path.join(name)).ok()
    }

    /// The name of the file that keys act on, and the index of the change.
    fn current(&self) -> (String, Option<usize>) {
        let page = &self.tab().page;
        (page.files.name_of(self.current_file().path()), page.current().unwrap().1)
    }

    fn notes_on(&self, name: &str) -> Vec<Annotation> {
        self.session.library.load(&self.path.join(name)).unwrap().view().sidecar.annotations.clone()
    }

    pub fn send_note(&mut self, text: &str) {
        self.press(SHIFTED, Key::N);
        self.write(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn agent_asks_for_review_of_set(&mut self) {
        self.agent_asks_about(&self.path.clone(), Ends::default());
    }

    fn agent_asks_about(&mut self, folder: &Path, ends: Ends) {
        let requester = Requester::Agent(agent());
        let request =
            Request::AskForReview { id: Id::random(), path: folder.to_owned(), ends, requester, message: "".into() };
        self.session.handle(Actor::Agent(agent()), request).unwrap();
        self.take_in_the_page();
    }

    fn set(&self) -> &mindle_review::SetView {
        self.tab().set().unwrap()
    }

    /// The names of the files that the last verdict says were not viewed.
    fn not_viewed(&self) -> Vec<String> {
        self.set().rounds.last().unwrap().not_viewed.iter().map(|path| self.tab().page.files.name_of(path)).collect()
    }

    /// Brings the file's own tab to the front.
    fn go_to_tab(&mut self, name: &str) {
        open_in(&self.session, &self.path.join(name));
        self.take_in_the_page();
    }

    fn go_to_set(&mut self) {
        self.session.handle(person(), Request::OpenChanges(self.path.clone())).unwrap();
        self.take_in_the_page();
    }

    /// Through the editor, in the tab in front.
    fn replace_words(&mut self, words: &str, with: &str) {
        self.find(words);
        self.press(COMMAND, Key::E);
        self.write(with);
        self.key(COMMAND, Key::Enter);
    }

    fn is_awaited(&self) -> bool {
        !self.session.snapshot().reviews.is_empty()
    }

    /// Selects the first line on screen that has these words.
    fn select_line(&mut self, words: &str) {
        let line = self.harness.query_all_by_label_contains(words).next().unwrap().rect();
        self.click_at(line.left_center() + egui::vec2(90.0, 0.0), 3);
    }
}
