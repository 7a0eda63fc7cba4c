use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A web server on loopback.
pub struct Site {
    address: SocketAddr,
    requests: Arc<AtomicUsize>,
}

impl Site {
    /// Each page is its path, one header and its body.
    pub fn serving(pages: &'static [(&str, &str, &str)]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { address: listener.local_addr().unwrap(), requests: Arc::default() };
        let requests = site.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                requests.fetch_add(1, Ordering::Relaxed);
                let sent = match pages.iter().find(|page| head[0].split(' ').nth(1) == Some(page.0)) {
                    Some((_, header, body)) => write!(stream, "HTTP/1.0 200 OK\r\n{header}\r\n\r\n{body}"),
                    None => write!(stream, "HTTP/1.0 404 Not Found\r\n\r\n"),
                };
                if let Err(error) = sent {
                    eprintln!("the client left before its answer: {error}");
                }
            }
        });
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn requests(&self) -> usize {
        self.requests.load(Ordering::Relaxed)
    }
}
