//! Asking the running app, or doing its work here when there is none.

use anyhow::{Error, Result};
use mindle_mcp_shim::{CallError, Client};
use mindle_server::private::Request;
use serde_json::Value;

use crate::launch::App;
use crate::terminal;

impl App {
    /// If the app quits in mid-call the request is run here. Its ids make sure that it counts once.
    pub fn ask(&self, request: Request) -> Result<Value> {
        let answer = match self.connect().map(|client| self.send(&client, &request)) {
            Ok(Err(CallError::Disconnected)) | Err(_) => self.answer_here(request)?,
            Ok(answer) => answer?,
        };
        for notice in answer["notices"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            terminal::tell(notice);
        }
        Ok(answer)
    }

    fn answer_here(&self, request: Request) -> Result<Value> {
        let is_write = matches!(request, Request::Run { .. });
        let answer = request.answer(&self.host);
        self.host.session.finish();
        terminal::tell_failures(&self.host.session);
        if is_write && let Ok(client) = self.connect() {
            // If it has quit again, it reads them at its next start.
            self.send(&client, &Request::LoadSendings {}).ok();
        }
        answer.map_err(Error::msg)
    }

    pub fn connect(&self) -> Result<Client> {
        Ok(self.runtime.block_on(Client::connect(self.home.socket()?))?)
    }

    pub fn send(&self, client: &Client, request: &Request) -> Result<Value, CallError> {
        let mut message =
            serde_json::to_value(request).map_err(|error| CallError::Refused(format!("{error}. Rename the file.")))?;
        let params = message["params"].take();
        self.runtime.block_on(client.request(message["method"].as_str().unwrap_or_default(), params))
    }
}
