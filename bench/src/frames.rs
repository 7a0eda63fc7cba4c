//! What a frame costs the window's thread: input, layout, painting and tessellation.
//!
//! There is no window, and a point is two pixels. Each sample is the 99th percentile of 500 frames.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2, pos2, vec2};
use mindle_mcp_shim::Home;
use mindle_session::{Request, Session};
use mindle_viewer::{Headless, Launch};

use crate::corpus::generated;
use crate::lab::{Lab, MB, reader};
use crate::report::{Goal, Samples, row, timed};

const SIZE: Vec2 = vec2(1180.0, 820.0);
const FRAMES: usize = 500;
const ROUNDS: usize = 5;
/// A brisk scroll, in points a frame. It turns about so that the small document does not run out.
const SPEED: f32 = 40.0;
const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

type Activity = fn(&mut Window) -> Result<Vec<Duration>>;

pub struct Window {
    pub session: std::sync::Arc<Session>,
    pub headless: Headless,
    size: Vec2,
}

impl Window {
    pub fn after(lab: &Lab, request: Request) -> Result<Self> {
        let mut home = Home::from_environment(None)?;
        home.data = lab.new_folder()?;
        let session = Session::new(home.data.clone());
        session.handle(reader(), request)?;
        session.library.watch();
        let runner = mindle_viewer::Runner::new(session.clone(), home.clone(), true);
        let launch =
            Launch { session: session.clone(), runner, home, user: Some("reader".into()), problems: Vec::new() };
        Ok(Self { session, headless: Headless::new(launch), size: SIZE })
    }

    pub fn on_changes(lab: &Lab, folder: &Path) -> Result<Self> {
        let mut window = Self::after(lab, Request::OpenChanges(folder.to_owned()))?;
        window.frame(vec![Event::PointerMoved(pos2(500.0, 400.0))]);
        window.run_for(Duration::from_millis(300));
        Ok(window)
    }

    pub fn scroll_to_end_of_set(&mut self, speed: f32) -> Vec<Duration> {
        let mut times = Vec::new();
        while !self.headless.shows_end() {
            times.push(self.frame(vec![wheel(speed)]));
        }
        times
    }

    pub fn run_until_set_shows(&mut self, source: &str) {
        self.run_until(|_, window| window.shows(source));
    }

    /// Returns the longest frame.
    pub fn run_until(&mut self, is_done: impl Fn(&Session, &Headless) -> bool) -> Duration {
        let mut longest = self.frame(Vec::new());
        while !is_done(&self.session, &self.headless) {
            longest = longest.max(self.frame(Vec::new()));
        }
        longest
    }

    pub fn run_until_set_lists(&mut self, files: usize) {
        while self.session.snapshot().sets().all(|set| set.rows.len() != files) {
            self.frame(Vec::new());
        }
        self.frame(Vec::new());
    }

    pub fn run_until_waiting(&mut self, items: usize) {
        while self.headless.count_of_waiting() < items {
            self.frame(Vec::new());
        }
    }

    pub fn open(lab: &Lab, path: &Path) -> Result<Self> {
        let mut window = Self::after(lab, Request::Open(path.to_owned()))?;
        // Past the first screens, in which every letter is new to the glyph cache.
        for _ in 0..60 {
            window.frame(vec![Event::PointerMoved(pos2(400.0, 400.0)), wheel(SPEED)]);
        }
        Ok(window)
    }

    /// The pause lets other threads colour code and draw pictures, as they do between real frames.
    pub fn frame(&mut self, events: Vec<Event>) -> Duration {
        std::thread::sleep(Duration::from_millis(2));
        timed(|| self.headless.frame(self.size, events)).0
    }

    pub fn run_for(&mut self, time: Duration) {
        let start = Instant::now();
        while start.elapsed() < time {
            self.frame(Vec::new());
        }
    }

    /// A picture is measured and then drawn, with a frame between, so one still frame is not the end.
    pub fn run_until_drawn(&mut self, source: &str) {
        let mut still_frames = 0;
        while still_frames < 2 {
            self.frame(Vec::new());
            still_frames = if self.headless.has_drawn(source) { still_frames + 1 } else { 0 };
        }
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> Duration {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true)]).max(self.frame(vec![event(false)]))
    }

    fn drag(&mut self, frames: usize) -> Result<Vec<Duration>> {
        let button = |pos: Pos2, pressed| {
            vec![Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }]
        };
        let at = |frame: usize| pos2(100.0 + (frame * 37 % 600) as f32, 200.0 + (frame * 7 % 550) as f32);
        self.frame(vec![Event::PointerMoved(at(0))]);
        self.frame(button(at(0), true));
        let times = (1..=frames).map(|frame| self.frame(vec![Event::PointerMoved(at(frame))])).collect();
        self.frame(button(at(frames), false));
        ensure!(self.headless.has_selection(), "The drag selected nothing.");
        Ok(times)
    }
}

fn wheel(distance: f32) -> Event {
    Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, -distance),
        phase: TouchPhase::Move,
        source: egui::MouseWheelSource::Trackpad,
        modifiers: Modifiers::NONE,
    }
}

fn scrolling(window: &mut Window) -> Result<Vec<Duration>> {
    Ok((0..FRAMES).map(|frame| window.frame(vec![wheel(if frame < FRAMES / 2 { SPEED } else { -SPEED })])).collect())
}

fn typing(window: &mut Window) -> Result<Vec<Duration>> {
    window.drag(20)?;
    window.press(SHIFTED, Key::N);
    window.run_for(Duration::from_millis(50));
    let letters = "Is this per user or per address? ".chars().cycle().take(FRAMES);
    let times = letters.map(|letter| window.frame(vec![Event::Text(letter.into())])).collect();
    ensure!(window.headless.typed_bytes() == FRAMES, "The typing did not reach the note.");
    Ok(times)
}

fn editing(window: &mut Window) -> Result<Vec<Duration>> {
    window.press(Modifiers::COMMAND, Key::E);
    window.run_for(Duration::from_millis(50));
    let before = window.headless.typed_bytes();
    let letters = "and then some more words ".chars().cycle().take(FRAMES);
    let times = letters.map(|letter| window.frame(vec![Event::Text(letter.into())])).collect();
    ensure!(window.headless.typed_bytes() == before + FRAMES, "The typing did not reach the page.");
    Ok(times)
}

pub fn run(lab: &Lab) -> Result<()> {
    let activities: [(&str, Activity); 4] = [
        ("scrolling", scrolling),
        ("selecting", |window| window.drag(FRAMES)),
        ("typing", typing),
        ("typing in the page", editing),
    ];
    for (kind, text) in &lab.texts {
        let start = &text[..text[..text.floor_char_boundary(20 << 10)].rfind("\n\n").unwrap_or(0)];
        let documents = [lab.document(text, 1000)?, lab.document(start, 5)?];
        for (name, activity) in activities {
            let mut worst = [Vec::new(), Vec::new()];
            for round in 0..2 * ROUNDS {
                worst[round % 2]
                    .push(Samples::times(activity(&mut Window::open(lab, &documents[round % 2])?)?).at(0.99));
            }
            let [large, small] = worst.map(|times| Samples::new(times, "ms"));
            row(
                &format!("frame p99, {name}, 2 MB with 1,000 notes, {kind}; 20 KB with 5"),
                &large,
                Some(&small),
                Goal::Times(if name == "selecting" { 1.25 } else { 1.5 }),
            );
        }
    }

    let window = &mut Window::open(lab, &lab.document(&generated(20 * MB), 1000)?)?;
    let resized = (0..60u8).map(|step| {
        window.size = SIZE - vec2(5.0 * f32::from(step), 0.0);
        window.frame(Vec::new())
    });
    row("frame while resizing, 20 MB", &Samples::times(resized), None, Goal::Under(16.0));
    let keys = [[Key::Plus; 5], [Key::Minus; 5]].concat().into_iter().map(|key| window.press(Modifiers::COMMAND, key));
    row("frame that changes the text size, 20 MB", &Samples::times(keys), None, Goal::Under(50.0));
    Ok(())
}
