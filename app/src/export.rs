//! `mindle export`.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::{Error, Result, bail};
use mindle_exchange as export;
use mindle_notes::Showing;
use mindle_server::private::Request;
use mindle_session::Access;

use crate::arguments::{ExportArguments, Format};
use crate::launch::{App, absolute_path};
use crate::terminal;

impl App {
    pub fn export(&self, ExportArguments { file, format, output, status, no_notes }: ExportArguments) -> Result<()> {
        let path = absolute_path(&file)?;
        let text = match format {
            Format::Pdf => return self.export_pdf(&path, Some(status).filter(|_| !no_notes), output.as_deref()),
            _ if no_notes => bail!("Without its notes, this export would be empty. Add --format pdf."),
            Format::Md => {
                self.ask(Request::Export { path, status })?["markdown"].as_str().unwrap_or_default().to_owned()
            }
            Format::Json => format!("{:#}\n", self.ask(Request::List { path, status })?),
        };
        match output {
            Some(output) => Ok(export::save_text(&file, &output, &text)?),
            None => terminal::print(text.trim_end()),
        }
    }

    fn export_pdf(&self, path: &Path, status: Option<String>, output: Option<&Path>) -> Result<()> {
        if output.is_none() && std::io::stdout().is_terminal() {
            bail!("A PDF cannot be shown in a terminal. Name a file with -o, or pipe it somewhere.");
        }
        let view = self.host.session.read(path, Access::Person)?;
        let showing = status.as_deref().map(Showing::of_status).transpose()?;
        let notes: Vec<_> = view.notes().filter(|note| showing.is_some_and(|showing| showing.admits(*note))).collect();
        let pdf = export::print(&view, &notes, mindle_viewer::body_face(&self.host.session.settings()))
            .map_err(Error::msg)?;
        match output {
            Some(output) => Ok(export::save(path, output, &pdf)?),
            None => Ok(std::io::stdout().write_all(&pdf)?),
        }
    }
}
