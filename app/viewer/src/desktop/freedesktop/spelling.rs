//! Spelling by whichever checker is installed. All of them speak ispell's protocol.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::ops::Range;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};

use egui::Context;
use mindle_typeset::controls::wake;
use parking_lot::Mutex;
use unicode_segmentation::UnicodeSegmentation;

const PROGRAMS: [&[&str]; 3] =
    [&["enchant-2", "-a"], &["hunspell", "-a", "-i", "utf-8"], &["aspell", "-a", "--encoding=utf-8"]];
const MAX_WORD_BYTES: usize = 80;

/// Each word that has been asked about, with the guesses for it if it is wrong.
type Verdicts = Arc<Mutex<HashMap<String, Option<Vec<String>>>>>;

pub struct Checker {
    ctx: Context,
    verdicts: Verdicts,
    /// The program is started for the first word.
    questions: OnceLock<Sender<String>>,
}

impl Checker {
    pub fn new(ctx: &Context) -> Self {
        Self { ctx: ctx.clone(), verdicts: Verdicts::default(), questions: OnceLock::new() }
    }

    pub fn misspellings(&self, text: &str) -> Vec<Range<usize>> {
        let mut verdicts = self.verdicts.lock();
        let mut wrong = Vec::new();
        for (start, word) in text.unicode_word_indices().filter(|(_, word)| word.len() <= MAX_WORD_BYTES) {
            match verdicts.get(word) {
                Some(Some(_)) => wrong.push(start..start + word.len()),
                Some(None) => {}
                None => {
                    verdicts.insert(word.to_owned(), None);
                    // With no checker, nobody listens.
                    self.questions.get_or_init(|| self.start()).send(word.to_owned()).ok();
                }
            }
        }
        wrong
    }

    pub fn guesses(&self, word: &str) -> Vec<String> {
        self.verdicts.lock().get(word).cloned().flatten().unwrap_or_default()
    }

    fn start(&self) -> Sender<String> {
        let (sender, words) = mpsc::channel();
        let verdicts = self.verdicts.clone();
        let ctx = self.ctx.clone();
        std::thread::spawn(move || {
            for words_of_command in PROGRAMS {
                let mut command = Command::new(words_of_command[0]);
                command.args(&words_of_command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
                let Ok(mut program) = command.spawn() else { continue };
                let ended = converse(&mut program, &words, &verdicts, &ctx);
                program.wait().ok();
                if ended.is_ok() {
                    return;
                }
            }
            tracing::info!("no spelling checker works");
        });
        sender
    }
}

/// One that has no dictionary for the person's language ends without its greeting.
fn converse(program: &mut Child, words: &Receiver<String>, verdicts: &Verdicts, ctx: &Context) -> io::Result<()> {
    let ended = || io::Error::from(io::ErrorKind::UnexpectedEof);
    let mut input = program.stdin.take().ok_or_else(ended)?;
    let mut lines = BufReader::new(program.stdout.take().ok_or_else(ended)?).lines();
    lines.next().ok_or_else(ended)??;
    for word in words {
        // The caret keeps a word from being read as a command.
        writeln!(input, "^{word}")?;
        loop {
            let line = lines.next().ok_or_else(ended)??;
            if line.is_empty() {
                break;
            }
            if line.starts_with(['&', '#']) {
                let guesses = line.split_once(": ").into_iter().flat_map(|(_, guesses)| guesses.split(", "));
                verdicts.lock().insert(word.clone(), Some(guesses.map(str::to_owned).collect()));
                wake(ctx);
            }
        }
    }
    Ok(())
}
