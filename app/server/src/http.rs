//! Streamable HTTP on loopback. It keeps no sessions, so a client rides out a restart with its token alone.

use std::collections::HashMap;
use std::convert::Infallible;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::BodyExt;
use http_body_util::combinators::BoxBody;
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use mindle_agents::{Activity, ConnectionId};
use mindle_mcp_shim::MAX_MESSAGE_BYTES;
use parking_lot::Mutex;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::blocking::blocking;
use crate::connection::{Connection, Host};
use crate::gate::Bearer;

const SWEEP_INTERVAL: Duration = Duration::from_secs(5);

/// For each connection, what its client last called itself. Without sessions only `initialize` says.
pub type ClientNames = Arc<Mutex<HashMap<String, String>>>;

type Service = StreamableHttpService<Connection, NeverSessionManager>;

pub struct Http {
    listener: TcpListener,
    pub url: String,
}

/// A token keeps one place among the events, and each proxy that uses it keeps its own.
pub fn instance(connection: &str, proxy: Option<&str>) -> String {
    format!("{connection} {}", proxy.unwrap_or_default())
}

impl Http {
    /// Port 0 takes any that is free.
    pub async fn bind(port: u16) -> Result<Self, String> {
        let failed = |cause| format!("Cannot serve HTTP on port {port}: {cause}. Choose another port.");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
        Ok(Self { url: format!("http://{}/mcp", listener.local_addr().map_err(failed)?), listener })
    }

    /// Serves whichever port the settings name, if any, as they change.
    pub async fn follow_settings(host: Host) -> ! {
        let mut settings = host.session.watch_settings();
        loop {
            let port = settings.borrow_and_update().http_port;
            let serve = async {
                if let Some(port) = port {
                    let http = Self::bind(port).await;
                    host.session.set_serving(|serving| {
                        serving.http = Some(http.as_ref().map(|server| server.url.clone()).map_err(String::clone))
                    });
                    if let Ok(http) = http {
                        http.serve(host.clone()).await
                    }
                }
                std::future::pending().await
            };
            tokio::select! {
                () = serve => {}
                _ = settings.wait_for(|settings| settings.http_port != port) => {}
            }
            host.session.agents.forget(ConnectionId::Http, |_, _| true);
            host.session.set_serving(|serving| serving.http = None);
        }
    }

    /// Dropping the future ends every request.
    pub async fn serve(self, host: Host) -> ! {
        let closed = CancellationToken::new();
        let names = ClientNames::default();
        let own = host.clone();
        let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
        let config = config.enforce_origin_validation().with_max_request_body_bytes(MAX_MESSAGE_BYTES);
        let config = config.with_allowed_origins([
            self.url.replace("/mcp", ""),
            self.url.replace("/mcp", "").replace("127.0.0.1", "localhost"),
        ]);
        let config = config.with_cancellation_token(closed.clone());
        let _close = closed.clone().drop_guard();
        let connect = move || {
            Ok(Connection {
                repositories: Default::default(),
                last_sent_to: Default::default(),
                host: own.clone(),
                id: ConnectionId::Http,
                closed: closed.clone(),
                names: Some(names.clone()),
            })
        };
        let service = Service::new(connect, Arc::default(), config);
        let mut clients = JoinSet::new();
        let mut sweeps = tokio::time::interval(SWEEP_INTERVAL);
        loop {
            tokio::select! {
                Ok((stream, _)) = self.listener.accept() => {
                    let service = service.clone();
                    let host = host.clone();
                    let answer = hyper::service::service_fn(move |request| answer(service.clone(), host.clone(), request));
                    let mut server = hyper::server::conn::http1::Builder::new();
                    clients.spawn(server.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), answer));
                }
                Some(_) = clients.join_next() => {}
                _ = sweeps.tick() => {
                    let host = host.clone();
                    tokio::task::spawn_blocking(move || sweep(&host));
                }
            }
        }
    }
}

/// Forgets the agents whose token is gone, and idle proxies, which keep their own place.
fn sweep(host: &Host) {
    let known = host.registry.list(None).unwrap_or_default();
    host.session.agents.forget(ConnectionId::Http, |instance, activity| {
        let (name, proxy) = instance.split_once(' ').unwrap_or_default();
        !known.iter().any(|connection| connection.name == name && connection.has_token)
            || (!proxy.is_empty() && activity == Activity::Idle)
    });
}

async fn answer(
    service: Service,
    host: Host,
    mut request: Request<Incoming>,
) -> Result<Response<BoxBody<Bytes, Infallible>>, Infallible> {
    let authorization = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = authorization
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token.trim().to_owned());
    let known = blocking(move || Ok(token.filter(|token| matches!(host.registry.owner_of(token), Ok(Some(_))))));
    let Ok(Some(token)) = known.await else {
        let advice = "Send Authorization: Bearer TOKEN, with a token from `mindle mcp add NAME --http`.\n";
        let mut response = plain(StatusCode::UNAUTHORIZED, advice);
        response.headers_mut().insert(WWW_AUTHENTICATE, hyper::header::HeaderValue::from_static("Bearer"));
        return Ok(response);
    };
    if request.uri().path().trim_end_matches('/') != "/mcp" {
        return Ok(plain(StatusCode::NOT_FOUND, "Mindle serves MCP at /mcp.\n"));
    }
    let mut pairs =
        request.uri().query().unwrap_or_default().split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    let is_read_only = pairs.any(|(name, value)| name == "readOnly" && !matches!(value, "0" | "false"));
    request.extensions_mut().insert(Bearer { token, is_read_only });
    Ok(service.handle(request).await)
}

fn plain(status: StatusCode, text: &str) -> Response<BoxBody<Bytes, Infallible>> {
    let mut response = Response::new(text.to_owned().boxed());
    *response.status_mut() = status;
    response
}
