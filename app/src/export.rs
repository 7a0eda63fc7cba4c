//! `mindle export` and `mindle import`.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::{Error, Result, bail};
use mindle_exchange::{self as exchange, Export, Extras, Paper};
use mindle_library::Action;
use mindle_notes::Showing;
use mindle_server::private::Request;
use mindle_session::Access;
use serde_json::json;

use crate::arguments::{ExportArguments, Format};
use crate::launch::{App, absolute_path};
use crate::terminal;

impl App {
    pub fn export(&self, arguments: ExportArguments) -> Result<()> {
        let path = absolute_path(&arguments.file)?;
        let status = arguments.status.clone();
        let ending = arguments.output.as_ref().and_then(|path| Some(path.extension()?.to_str()?.to_lowercase()));
        let text = match arguments.format {
            Format::Pdf => return self.export_document(&path, exchange::Format::Pdf, &arguments),
            Format::Docx => return self.export_document(&path, exchange::Format::Docx, &arguments),
            Format::Html => return self.export_document(&path, exchange::Format::Html, &arguments),
            _ if arguments.no_notes => bail!("Without its notes, this export would be empty. Add --format pdf."),
            _ if let Some(ending @ ("pdf" | "docx" | "html")) = ending.as_deref() => {
                bail!("That would write the notes as plain text into a .{ending} file. Add --format {ending}.")
            }
            Format::Md => {
                self.ask(Request::Export { path, status })?["markdown"].as_str().unwrap_or_default().to_owned()
            }
            Format::Json => format!("{:#}\n", self.ask(Request::List { path, status })?),
        };
        match arguments.output {
            Some(output) => Ok(exchange::save_text(&arguments.file, &output, &text)?),
            None => terminal::print(text.trim_end()),
        }
    }

    fn export_document(&self, path: &Path, format: exchange::Format, arguments: &ExportArguments) -> Result<()> {
        if arguments.output.is_none() && std::io::stdout().is_terminal() {
            bail!("That format cannot be shown in a terminal. Name a file with -o, or pipe it somewhere.");
        }
        let session = &self.host.session;
        let settings = session.settings();
        let showing = Showing::of_status(&arguments.status)?;
        let view = if path.is_dir() {
            exchange::review_as_document(session, path, &Default::default(), (!arguments.no_notes).then_some(showing))?
                .into()
        } else {
            session.read(path, Access::Person)?
        };
        let is_letter = arguments.paper.as_ref().map_or(settings.is_letter_paper, |paper| paper == "letter");
        let includes = |part: &str| arguments.include.iter().any(|included| included == part);
        let export = Export {
            format,
            showing: (!arguments.no_notes).then_some(showing),
            extras: Extras { front_matter: includes("front-matter"), comments: includes("comments") },
            body: mindle_viewer::body_face(&settings),
            paper: if is_letter { Paper::Letter } else { Paper::A4 },
            media: Default::default(),
        };
        let (bytes, summary) = export.of(&view).map_err(Error::msg)?;
        match &arguments.output {
            Some(output) => exchange::save(path, output, &bytes)?,
            None => std::io::stdout().write_all(&bytes)?,
        }
        if !path.is_dir() && (format != exchange::Format::Pdf || (!arguments.no_notes && view.notes().len() > 0)) {
            terminal::tell(&summary);
        }
        Ok(())
    }

    pub fn import(&self, file: &Path, from: &Path, insists: bool, as_json: bool) -> Result<()> {
        let view = self.host.session.read(&absolute_path(file)?, Access::Person)?;
        let import = exchange::find_comments(&view, from).map_err(Error::msg)?;
        let added = import.additions.count();
        let known = import.known;
        let orphaned = import.orphans.len();
        if import.is_of_another_document && !insists {
            bail!(
                "Almost none of the comments in {from:?} fit {file:?}, so it is probably another document. \
                 Nothing was imported. Add --force to take them as orphans."
            );
        }
        if added > 0 {
            self.act(file, Action::Import(import.additions))?;
        }
        if as_json {
            let counts = json!({"added": added, "known": known, "orphaned": orphaned, "untracked": import.untracked});
            return terminal::print_json(&exchange::without_nulls(counts));
        }
        terminal::print(&format!("{added} added, {known} known, {orphaned} orphaned"))?;
        if let Some(untracked) = &import.untracked {
            terminal::print(untracked)?;
        }
        if added > 0 {
            terminal::tell("They are held, so no agent sees them until you have read and sent them in the window.");
        }
        Ok(())
    }
}
