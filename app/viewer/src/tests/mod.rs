//! The window without a display: real files and a real session, driven through egui_kittest.

mod agents;
mod at_home;
mod closing;
mod content;
mod desktop;
mod editing;
mod exchange;
mod finding;
mod getting_around;
mod glimpses;
mod inbox;
// The pictures have the bar as it is on Linux.
#[cfg(target_os = "linux")]
mod looks;
mod other_forms;
mod panel;
mod papers;
mod pictures;
mod quick_notes;
mod quiet;
mod refusals;
mod reloads;
mod review;
mod rounds;
mod selection;
mod sets;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rangef, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use mindle_connections::Launcher;
use mindle_library::Action;
use mindle_notes::{Actor, Change, Target};
use mindle_session::{Access, Recipient, Request, Session};
use mindle_sidecar::{Annotation, Id};
use mindle_typeset::media::Media;
use tempfile::TempDir;

use crate::Launch;
use crate::panes::file::FilePane;
use crate::panes::file::body::Body;
use crate::panes::review::ReviewPane;
use crate::viewer::Viewer;

const FRAME_SECONDS: f32 = 0.02;
const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

const PLAN: &str = "\
# Limits

The gateway allows **100 requests** a minute.

| Plan | Burst |
|---|---|
| Free | twenty |

```sh
curl --retry 3
echo done
```

Backups run every night.
";

struct Reader {
    harness: Harness<'static, Option<Viewer>>,
    session: Arc<Session>,
    desktop: Arc<desktop::TestDesktop>,
    path: PathBuf,
    folder: TempDir,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Reader {
    fn open(source: &str) -> Self {
        Self::open_as(source, Some("reader"))
    }

    fn open_as(source: &str, user: Option<&str>) -> Self {
        Self::open_named("plan.md", source, user)
    }

    fn open_named(name: &str, source: &str, user: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().canonicalize().unwrap().join(name);
        let session = Session::new(folder.path().join("data"));
        std::fs::write(&path, source).unwrap();
        open_in(&session, &path);
        Self::start(session, path, folder, user)
    }

    /// Quits, does something meanwhile, and launches again with no file named.
    fn relaunch(self, meanwhile: impl FnOnce(&Session, &Path)) -> Self {
        self.viewer().finish();
        let Self { path, folder, .. } = self;
        let session = Session::new(folder.path().join("data"));
        meanwhile(&session, &path);
        session.take_over();
        session.handle(person(), Request::Restore).unwrap();
        while !session.snapshot().arriving.is_empty() {
            std::thread::sleep(Duration::from_millis(5));
        }
        Self::start(session, path, folder, Some("reader"))
    }

    fn start(session: Arc<Session>, path: PathBuf, folder: TempDir, user: Option<&str>) -> Self {
        let mut home = mindle_connections::Home::from_environment(None).unwrap();
        home.data = folder.path().join("data");
        let mut launch = Some(Launch {
            session: session.clone(),
            runner: crate::Runner::with_helper(
                session.clone(),
                home.clone(),
                true,
                Ok(Launcher::of_entry(&Default::default())),
            ),
            home,
            user: user.map(str::to_owned),
            problems: Vec::new(),
        });
        let builder = Harness::builder().with_size([1100.0, 760.0]).with_step_dt(FRAME_SECONDS).with_max_steps(200);
        let desktop = Arc::new(desktop::TestDesktop::default());
        let viewers_desktop = desktop.clone();
        let frame = move |ui: &mut egui::Ui, viewer: &mut Option<Viewer>| {
            let viewer = viewer.get_or_insert_with(|| Viewer::new(ui, launch.take().unwrap(), viewers_desktop.clone()));
            ui.painter().rect_filled(ui.max_rect(), 0.0, viewer.shared.theme.page);
            viewer.catch_up(ui);
            viewer.show(ui);
        };
        let harness = builder
            .allow_missing_glyphs()
            .with_context_setup(|ctx| Viewer::prepare(ctx, false))
            .build_ui_state(frame, None);
        let mut reader = Self { harness, session, desktop, path, folder };
        reader.settle();
        reader
    }

    /// Runs frames until the window is still and its writes are done.
    fn settle(&mut self) {
        for _ in 0..3 {
            self.until(|reader| !Media::of(&reader.harness.ctx).is_busy());
            self.viewer().finish();
            self.until(|reader| reader.session.snapshot().sets().all(|set| !set.is_being_surveyed));
        }
        self.harness.run();
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        self.harness.run();
        while !holds(self) {
            assert!(Instant::now() < deadline, "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.harness.run();
        }
    }

    fn put(&self, name: &str, content: &str) -> PathBuf {
        let path = self.path.with_file_name(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// The folder that the first file is in.
    fn open_project(&mut self) {
        self.session.handle(person(), Request::Open(self.path.with_file_name(""))).unwrap();
        self.session.library.watch();
        self.settle();
    }

    #[track_caller]
    fn until_it_shows(&mut self, label: &str) {
        self.until(|reader| reader.shows(label));
    }

    fn is_in_view(&self, words: &str) -> bool {
        self.rects_of(words, self.tab().page.scroll.viewport.y_range()).next().is_some()
    }

    /// Through the palette, which has every action.
    fn command(&mut self, name: &str) {
        self.press(COMMAND, Key::K);
        self.write(name);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn on_disk(&self) -> String {
        std::fs::read_to_string(&self.path).unwrap()
    }

    fn find(&mut self, words: &str) {
        self.press(COMMAND, Key::F);
        self.write(words);
        self.press(Modifiers::NONE, Key::Escape);
    }

    fn viewer(&self) -> &Viewer {
        self.harness.state().as_ref().unwrap()
    }

    fn tab(&self) -> &ReviewPane {
        self.viewer().windows[0].tabs.front().unwrap()
    }

    fn current_file(&self) -> &FilePane {
        self.tab().page.file().unwrap()
    }

    fn body(&self) -> &Body {
        self.current_file().body().unwrap()
    }

    fn selected(&self) -> &str {
        let (side, range) = self.current_file().text.as_ref().unwrap().selection.whole();
        &self.body().document(side).reading()[range]
    }

    /// Where some words of the current file are on the page.
    fn rect_of(&self, words: &str) -> Rect {
        self.rects_of(words, Rangef::EVERYTHING).next().unwrap()
    }

    fn rects_of(&self, words: &str, heights: Rangef) -> impl Iterator<Item = Rect> {
        let body = self.body();
        let start = body.document(body.shape.side).reading().find(words).unwrap();
        body.sheet().rects(&(start..start + words.len()), heights).collect::<Vec<_>>().into_iter()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    fn click_at(&mut self, position: Pos2, times: usize) {
        // Long enough that it does not continue an earlier click.
        self.harness.run_steps(30);
        for _ in 0..times {
            self.button(position, true);
            self.button(position, false);
        }
        self.settle();
    }

    fn drag(&mut self, from: &str, to: &str) {
        self.harness.run_steps(30);
        self.button(self.rect_of(from).left_center(), true);
        self.button(self.rect_of(to).right_center(), false);
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn write(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    fn drop_file(&mut self, path: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.settle();
    }

    /// Clicks the last widget with this label.
    fn choose(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    fn shows(&self, label: &str) -> bool {
        self.harness.query_all_by_label_contains(label).next().is_some()
    }

    fn copied(&mut self) -> String {
        self.harness.event(Event::Copy);
        self.harness.step();
        let commands = &self.harness.output().platform_output.commands;
        commands
            .iter()
            .find_map(
                |command| if let egui::OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None },
            )
            .unwrap()
    }

    fn add_note(&mut self, passage: &str, text: &str) -> Id {
        self.drag(passage, passage);
        self.press(SHIFTED, Key::N);
        self.write(text);
        self.press(Modifiers::NONE, Key::Enter);
        self.stored().last().unwrap().id
    }

    fn stored(&self) -> Vec<Annotation> {
        self.session.read(&self.path, Access::Person).unwrap().sidecar.annotations.clone()
    }

    fn rewrite(&mut self, source: &str) {
        std::fs::write(&self.path, source).unwrap();
        self.session.handle(person(), Request::Refresh).unwrap();
        self.take_in_the_page();
    }

    /// For as long as a person needs to notice a new text.
    fn take_in_the_page(&mut self) {
        self.settle();
        self.harness.run_steps((crate::shown::REACTION_SECONDS as f32 / FRAME_SECONDS) as usize + 1);
    }

    fn agent_does(&mut self, action: Action) {
        act(&self.session, Actor::Agent(agent()), &self.path, action);
        self.settle();
    }

    fn agent_replies(&mut self, id: Id, text: &str) {
        self.agent_does(Action::change(id, Change::Reply { message: Id::random(), text: text.into() }));
    }

    fn agent_notes(&mut self, passage: &str, text: &str) -> Id {
        let id = Id::random();
        let target = Target::Quote { text: passage.into(), prefix: String::new(), suffix: String::new() };
        self.agent_does(Action::Annotate { id, target, note: text.into() });
        id
    }
}

fn person() -> Actor {
    Actor::Shell("reader".into())
}

fn open_in(session: &Session, path: &Path) {
    session.handle(person(), Request::OpenFile(path.to_owned())).unwrap();
}

fn act(session: &Session, actor: Actor, path: &Path, action: Action) {
    session.handle(actor, Request::Act(Recipient::Path(path.to_owned()), action)).unwrap();
}

/// An agent's note, in a file that need not be open.
fn ask(session: &Session, path: &Path, passage: &str, text: &str, choices: &[&str]) -> Id {
    let target = Target::Quote { text: passage.into(), prefix: String::new(), suffix: String::new() };
    let choices = choices.iter().map(|&choice| choice.to_owned()).collect();
    let id = Id::random();
    let note = mindle_notes::MessageBody { choices, ..text.into() };
    act(session, Actor::Agent(agent()), path, Action::Annotate { id, target, note });
    id
}

fn agent() -> mindle_notes::Agent {
    mindle_notes::Agent { tag: Some("claude-code".into()), instance: "one".into(), ..Default::default() }
}

fn long_document() -> String {
    (0..400).map(|number| format!("Paragraph {number} ends here.\n\n")).collect()
}

fn svg(width: u32, height: u32) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'><rect width='9' height='9'/></svg>"
    )
}
