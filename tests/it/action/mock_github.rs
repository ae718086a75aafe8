//! The parts of GitHub's REST API that the action and the example bot use, served on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

pub const TOKEN: &str = "token-for-the-mock";
pub const PULL_REQUEST: u32 = 7;
pub const WORKFLOW_LOGIN: &str = "github-actions[bot]";
const MAX_COMMENT_CHARACTERS: usize = 65_536;

#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    /// `None` for a deleted account.
    pub author: Option<String>,
    pub body: String,
}

#[derive(Default)]
pub struct State {
    /// A comment's id is its index.
    pub comments: Vec<Comment>,
    pub labels: Vec<String>,
    /// Content by path, on the base branch.
    pub base_files: HashMap<String, String>,
    /// The owner of a personal token. A workflow's token has none.
    pub user: Option<String>,
    pub read_only: bool,
    /// Every request gets this status.
    pub outage: Option<u16>,
}

pub struct MockGitHub {
    url: String,
    state: Arc<Mutex<State>>,
}

impl MockGitHub {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State::default()));
        let served = Arc::clone(&state);
        std::thread::spawn(move || {
            for stream in listener.incoming() {
                serve(&stream.unwrap(), &served);
            }
        });
        Self { url, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn environment(&self) -> [(&str, &str); 3] {
        [("GITHUB_API_URL", &self.url), ("GITHUB_REPOSITORY", "acme/infra"), ("no_proxy", "127.0.0.1")]
    }

    pub fn add_comment(&self, author: Option<&str>, body: &str) {
        self.state().comments.push(Comment { author: author.map(str::to_owned), body: body.to_owned() });
    }

    #[track_caller]
    pub fn only_comment(&self) -> String {
        let comments = self.state().comments.clone();
        assert_eq!(comments.len(), 1, "{comments:?}");
        comments[0].body.clone()
    }
}

fn serve(mut stream: &TcpStream, state: &Mutex<State>) {
    let mut reader = BufReader::new(stream);
    let mut head = reader.by_ref().lines().map(Result::unwrap);
    let request_line = head.next().unwrap();
    let headers: HashMap<String, String> = head
        .map_while(|line| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned())))
        .collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();

    let mut words = request_line.split(' ');
    let (method, target) = (words.next().unwrap(), words.next().unwrap());
    let answer = if headers["authorization"] == format!("Bearer {TOKEN}") {
        state.lock().unwrap().answer(method, target, &body)
    } else {
        Err(401)
    };
    let (status, text) = answer.map_or_else(|status| (status, "{}".to_owned()), |text| (200, text));
    let length = text.len();
    write!(stream, "HTTP/1.1 {status} Mock\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{text}").unwrap();
}

impl State {
    fn answer(&mut self, method: &str, target: &str, body: &[u8]) -> Result<String, u16> {
        if let Some(status) = self.outage {
            return Err(status);
        }
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let path = path.trim_start_matches("/repos/acme/infra");
        let this_pull_request = PULL_REQUEST.to_string();
        match (method, &path.split('/').skip(1).collect::<Vec<_>>()[..]) {
            ("GET", ["user"]) => Ok(json!({ "login": self.user.as_ref().ok_or(403_u16)? }).to_string()),
            ("GET", ["contents", ""]) => Ok("[]".to_owned()),
            ("GET", ["contents", file @ ..]) => self.base_files.get(&file.join("/")).cloned().ok_or(404),
            ("GET", ["issues", number, "labels"]) if *number == this_pull_request => {
                Ok(page(query, self.labels.iter().map(|name| json!({ "name": name }))))
            }
            ("GET", ["issues", number, "comments"]) if *number == this_pull_request => {
                Ok(page(query, self.comments.iter().enumerate().map(comment_json)))
            }
            _ if self.read_only => Err(403),
            ("POST", ["issues", number, "comments"]) if *number == this_pull_request => {
                let author = self.user.clone().or(Some(WORKFLOW_LOGIN.to_owned()));
                self.comments.push(Comment { author, body: comment_body(body)? });
                Ok("{}".to_owned())
            }
            ("PATCH", ["issues", "comments", id]) => {
                self.comments[id.parse::<usize>().unwrap()].body = comment_body(body)?;
                Ok("{}".to_owned())
            }
            _ => Err(404),
        }
    }
}

fn comment_json((id, comment): (usize, &Comment)) -> Value {
    let user = comment.author.as_ref().map(|login| json!({ "login": login }));
    json!({ "id": id, "user": user, "body": comment.body })
}

fn comment_body(request: &[u8]) -> Result<String, u16> {
    let request: Value = serde_json::from_slice(request).unwrap();
    let body = request["body"].as_str().unwrap();
    if body.len() > MAX_COMMENT_CHARACTERS { Err(422) } else { Ok(body.to_owned()) }
}

fn page(query: &str, items: impl Iterator<Item = Value>) -> String {
    let parameter = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.parse::<usize>().ok());
    let size = parameter("per_page=").unwrap_or(30).min(100);
    let skipped = (parameter("page=").unwrap_or(1) - 1) * size;
    items.skip(skipped).take(size).collect::<Value>().to_string()
}
