//! `mindle pr`, and opening a pull request.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand, ValueEnum};
use mindle_forge::{Fetching, Post, PullRequest, PullRequestName, Pulled, ReviewEvent, Reviewed};
use mindle_server::private::Request;
use mindle_sidecar::Id;
use serde_json::json;

use crate::launch::{App, absolute_path};
use crate::terminal;

/// A request must fit on the socket.
const MAX_REQUEST_BYTES: usize = 3 << 20;

#[derive(Subcommand)]
pub enum Command {
    /// Bring in the threads of the branch's pull request, held
    Pull {
        #[command(flatten)]
        subject: Subject,
        #[arg(long)]
        json: bool,
    },
    /// Show what would be posted to the branch's pull request, ask, and post it as one review
    Post(PostArguments),
}

#[derive(Args)]
pub struct Subject {
    /// By default, the current folder
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// A pull request that is opened with no checkout, in place of the branch's: its number or its address
    #[arg(long, value_name = "NUMBER")]
    pr: Option<String>,
}

#[derive(Args)]
pub struct PostArguments {
    #[command(flatten)]
    subject: Subject,
    /// By default, your last verdict if that was on the commit that GitHub has, and otherwise a comment
    #[arg(long)]
    event: Option<EventName>,
    /// The review's own text; by default, that verdict's message
    #[arg(long, allow_hyphen_values = true)]
    message: Option<String>,
    /// Leave out a note with its thread, or a reply
    #[arg(long, value_name = "ID")]
    leave_out: Vec<Id>,
    /// Put in a note or a reply that is not your own, or with `agents` all that agents have written and resolved
    #[arg(long, value_name = "ID|agents")]
    include: Vec<String>,
    /// Show it, and post nothing
    #[arg(long)]
    dry_run: bool,
    /// Post without asking
    #[arg(long, conflicts_with = "dry_run")]
    yes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum EventName {
    Comment,
    Approve,
    RequestChanges,
}

impl App {
    pub fn pr(&self, command: Command) -> Result<()> {
        match command {
            Command::Pull { subject, json } => self.pull_threads(&subject, json),
            Command::Post(arguments) => self.post(arguments),
        }
    }

    /// Fetches it and takes its threads in. Returns the folder to review.
    pub fn fetch_pull_request(&self, wanted: &PullRequestName, near: Option<&Path>) -> Result<PathBuf> {
        let near = near.map_or_else(|| Ok(std::env::current_dir()?), absolute_path)?;
        let (folder, pull) = mindle_forge::fetch(&self.host.session, wanted, Some(&near), Fetching::Latest)?;
        self.take_threads(&mut Reviewed::at(&self.host.session, &folder)?, &pull)?;
        Ok(folder)
    }

    fn pull_threads(&self, subject: &Subject, as_json: bool) -> Result<()> {
        let (mut reviewed, fetched) = self.reviewed(subject, Fetching::Latest)?;
        let pull = fetched.map_or_else(|| reviewed.pull_request(), Ok)?;
        let [added, known, orphaned] = self.take_threads(&mut reviewed, &pull)?;
        self.host.session.finish();
        if as_json {
            return terminal::print_json(
                &json!({"added": added, "known": known, "orphaned": orphaned, "url": pull.url}),
            );
        }
        terminal::print(&format!("{}: {added} added, {known} known, {orphaned} orphaned", pull.name()))?;
        if added > 0 && reviewed.wanted.is_none() {
            terminal::tell("They are held, so no agent sees them until you have read and sent them in the window.");
        }
        Ok(())
    }

    fn post(&self, arguments: PostArguments) -> Result<()> {
        let mut post = Post::plan(
            &mut self.reviewed(&arguments.subject, Fetching::OnlyIfNew)?.0,
            &self.host.session.own_names(self.user.as_deref()),
        )?;
        post.event = arguments.event.map_or(post.event, |name| match name {
            EventName::Comment => ReviewEvent::Comment,
            EventName::Approve => ReviewEvent::Approve,
            EventName::RequestChanges => ReviewEvent::RequestChanges,
        });
        post.message = arguments.message.unwrap_or(post.message);
        let named = arguments
            .include
            .iter()
            .filter(|word| *word != "agents")
            .map(|word| word.parse().ok().context("--include takes an id, or `agents`."));
        let included: Vec<Id> = named.collect::<Result<_>>()?;
        let is_there = |id: &&Id| post.items.iter().any(|item| [item.id, item.note].contains(id));
        if let Some(id) = arguments.leave_out.iter().chain(&included).find(|id| !is_there(id)) {
            bail!("Nothing that is still to be posted has the id {id}. Add --dry-run to see those that are.");
        }
        for item in &mut post.items {
            item.is_chosen |= included.contains(&item.id)
                || (item.is_by_agent && arguments.include.iter().any(|word| word == "agents"));
            item.is_chosen &= !arguments.leave_out.contains(&item.id) && !arguments.leave_out.contains(&item.note);
        }
        terminal::print(&describe(&post))?;
        if arguments.dry_run || post.preview().is_empty() {
            return Ok(());
        } else if !arguments.yes && !terminal::ask("Post this?")? {
            bail!("Nothing was posted. To agree without being asked, add --yes.");
        }
        post.send()?;
        terminal::print(&format!("Posted to {}", post.pull.url))
    }

    /// With the pull request, if that has had to be fetched.
    fn reviewed(
        &self,
        Subject { folder, pr }: &Subject,
        fetching: Fetching,
    ) -> Result<(Reviewed, Option<PullRequest>)> {
        let session = &self.host.session;
        let folder = session.real_path(&absolute_path(folder.as_deref().unwrap_or(Path::new(".")))?)?;
        let (folder, pull) = match pr {
            Some(typed) => mindle_forge::fetch(session, &PullRequestName::parse(typed)?, Some(&folder), fetching)
                .map(|(folder, pull)| (folder, Some(pull)))?,
            None => (mindle_git::root_of(&folder).unwrap_or(&folder).to_owned(), None),
        };
        Ok((Reviewed::at(session, &folder)?, pull))
    }

    /// Returns how many comments were added, known and orphaned.
    fn take_threads(&self, reviewed: &mut Reviewed, pull: &PullRequest) -> Result<[usize; 3]> {
        let pulled = Pulled::of(reviewed, pull)?;
        let counts = [pulled.added(), pulled.known, pulled.orphaned];
        let mut size = 0;
        let files: Vec<_> = pulled.files.into_iter().collect();
        let fits = |file: &(PathBuf, _), _: &_| {
            size += serde_json::to_vec(file).map_or(0, |bytes| bytes.len());
            size < MAX_REQUEST_BYTES / 2 || std::mem::take(&mut size) == 0
        };
        for files in files.chunk_by(fits) {
            let request = Request::ImportIntoReview { files: files.to_vec() };
            // This process may go on to be the app.
            match self.connect() {
                Ok(client) => self.send(&client, &request)?,
                Err(_) => request.answer(&self.host).map_err(anyhow::Error::msg)?,
            };
        }
        Ok(counts)
    }
}

fn describe(post: &Post) -> String {
    let mut parts = vec![format!("{}  {}", post.pull.name(), post.pull.title.replace('\n', " "))];
    parts.extend(post.remarks().iter().map(|remark| format!("! {remark}")));
    let preview = post.preview();
    parts.extend(preview.is_empty().then(|| "Nothing is new, so there is nothing to post.".to_owned()));
    let indented = |text: &str| text.lines().map(|line| format!("\n    {line}")).collect::<String>();
    parts.extend(preview.iter().map(|(place, text)| format!("{place}{}", indented(text))));
    for (title, is_chosen) in
        [("To leave one out, add --leave-out ID:", true), ("Left out. To put one in, add --include ID:", false)]
    {
        let listed = post.items.iter().filter(|item| item.is_chosen == is_chosen).map(|item| {
            let by = item.by.as_ref().map(|name| format!(", by {name}")).unwrap_or_default();
            format!("\n    {}  {} ({}{by})", item.id, item.place, item.kind())
        });
        parts.extend(
            Some(listed.collect::<String>())
                .filter(|listed| !listed.is_empty())
                .map(|listed| format!("{title}{listed}")),
        );
    }
    parts.join("\n\n")
}
