//! Who gets in: only a request with the token, made to this machine by name and not by another site.

use std::io;
use std::sync::Mutex;

pub struct Gate {
    token: String,
    /// A token that works once. It is the one on the browser's command line, which other users can read.
    invitation: Mutex<Option<String>>,
}

#[derive(Debug, PartialEq)]
pub enum Verdict<'a> {
    /// With the rest of the path.
    Admit(&'a str),
    /// To be sent on to [`Gate::path`].
    Redirect,
    Refuse(&'static str),
}

impl Gate {
    pub fn new(invites: bool) -> io::Result<Gate> {
        let token = || {
            let mut bytes = [0; 16];
            getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
            io::Result::Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
        };
        Ok(Gate { token: token()?, invitation: Mutex::new(invites.then(token).transpose()?) })
    }

    /// The page's path.
    pub fn path(&self) -> String {
        format!("/{}/", self.token)
    }

    pub fn invitation(&self) -> Option<String> {
        self.invitation.lock().ok()?.as_ref().map(|token| format!("/{token}/"))
    }

    /// Any port will do in `host`, since a tunnel may have changed it.
    pub fn judge<'a>(&self, host: &[u8], origin: Option<&[u8]>, path: &'a str) -> Verdict<'a> {
        let (name, port) = host.split_at(host.iter().position(|&byte| byte == b':').unwrap_or(host.len()));
        if !matches!(name, b"127.0.0.1" | b"localhost") || !port.iter().skip(1).all(u8::is_ascii_digit) {
            return Verdict::Refuse("The Host header does not name this machine.");
        }
        if origin.is_some_and(|origin| origin.strip_prefix(b"http://") != Some(host)) {
            return Verdict::Refuse("The Origin header names another site.");
        }
        let path = path.trim_start_matches('/');
        let (given, rest) = path.split_once('/').map_or((path, None), |(given, rest)| (given, Some(rest)));
        let is_invited = || {
            self.invitation
                .lock()
                .is_ok_and(|mut token| token.take_if(|token| is_same(token, given)).is_some())
        };
        match is_same(&self.token, given) {
            true => rest.map_or(Verdict::Redirect, Verdict::Admit),
            false if is_invited() => Verdict::Redirect,
            false => Verdict::Refuse(
                "The token is missing or wrong. Use the whole address that `life view --web` printed.",
            ),
        }
    }
}

/// It takes as long wherever they differ.
fn is_same(token: &str, given: &str) -> bool {
    let differences =
        token.bytes().zip(given.bytes()).fold(0, |sum, (a, b)| std::hint::black_box(sum | a ^ b));
    token.len() == given.len() && differences == 0
}

#[test]
fn an_invitation_works_once() {
    let gate = Gate::new(true).unwrap();
    let invitation = gate.invitation().unwrap();
    assert_ne!(invitation, gate.path());
    assert_eq!(gate.judge(b"localhost:1", None, &invitation), Verdict::Redirect);
    assert!(matches!(gate.judge(b"localhost:1", None, &invitation), Verdict::Refuse(_)));
}
