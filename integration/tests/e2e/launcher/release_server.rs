//! Stands in on loopback for the hosts of the Kubernetes, etcd, Helm and Go releases.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use aws_lc_rs::digest::{SHA256, digest};
use flate2::{Compression, write::GzEncoder};
use tenantgate_integration::Releases;

/// What goes wrong with the download of kubectl.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Tampered,
    Truncated,
    Missing,
    NoChecksum,
}

pub struct ReleaseServer {
    pub releases: Releases,
    requests: Arc<Mutex<Vec<String>>>,
}

impl ReleaseServer {
    pub fn start(fault: Option<Fault>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        std::thread::spawn(move || {
            for stream in listener.incoming().map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap();
                log.lock().unwrap().push(path.to_owned());
                answer(stream, path, fault);
            }
        });
        let releases = Releases {
            kubernetes: url.clone(),
            etcd: url.clone(),
            helm: url.clone(),
            go: url,
            proxy: None,
        };
        Self { releases, requests }
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// A script that answers `--version` as the real etcd does.
pub fn program(name: &str, version: &str) -> String {
    format!("#!/bin/sh\necho '{name} Version: {version}'\n")
}

/// A script that answers `version` as the real Go does.
pub fn go(version: &str) -> String {
    format!("#!/bin/sh\necho 'go version go{version} linux/amd64'\n")
}

fn answer(mut stream: TcpStream, path: &str, fault: Option<Fault>) {
    let (mut status, mut body, mut withheld) = (200, content(path), 0);
    match (fault, path.rsplit('/').next().unwrap()) {
        (Some(Fault::Tampered), "kubectl") => body.push(b'\n'),
        (Some(Fault::Truncated), "kubectl") => withheld = 5,
        (Some(Fault::Missing), "kubectl") => status = 404,
        (Some(Fault::NoChecksum), "kubectl.sha256") => body.clear(),
        _ => {}
    }
    let length = body.len();
    let head =
        format!("HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    stream.write_all(&[head.as_bytes(), &body[..length - withheld]].concat()).unwrap();
}

fn content(path: &str) -> Vec<u8> {
    let (directory, name) = path.rsplit_once('/').unwrap();
    let sum = |name: &str| -> String {
        let digest = digest(&SHA256, &content(&format!("{directory}/{name}")));
        digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
    };
    if name == "SHA256SUMS" {
        let files = ["darwin-amd64", "linux-arm64", "linux-amd64"]
            .map(|platform| format!("etcd-{}-{platform}.tar.gz", &directory[1..]));
        files.map(|file| format!("{}  {file}\n", sum(&file))).concat().into()
    } else if let Some(file) = name.strip_suffix(".sha256sum") {
        format!("{}  {file}\n", sum(file)).into()
    } else if let Some(file) = name.strip_suffix(".sha256") {
        sum(file).into()
    } else if let Some(stem) = name.strip_suffix(".tar.gz") {
        archive(stem)
    } else {
        program(name, "3.6.0").into()
    }
}

fn archive(stem: &str) -> Vec<u8> {
    let tool = stem.split('-').next().unwrap();
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    let files = if stem.starts_with("go1") {
        vec![("go/bin/go".to_owned(), go("1.26.3"))]
    } else {
        let names = ["README.md", &format!("{tool}ctl"), tool];
        names.map(|name| (format!("{stem}/{name}"), program(name, "3.6.0"))).into()
    };
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(0o755);
        builder.append_data(&mut header, path, content.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}
