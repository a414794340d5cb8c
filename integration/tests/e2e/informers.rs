//! Informers behind two replicas end equal to the administrator's list, cut down to their user's
//! view, whatever changes and whenever their connections break.

mod client_go;
mod cluster;
mod informer;
mod layout;
mod manifests;
mod oracle;
mod record;
mod reflector;
mod relay;
mod run;
mod steps;

use std::rc::Rc;
use std::time::Instant;

use fastrand::Rng;
use tenantgate_integration::{PodFiles, go_program};

use self::cluster::Cluster;
use self::informer::{Form, Informer};
use self::layout::{Kind, OPERATOR, USERS};
use self::oracle::History;
use self::run::{Journal, Rigour, Run, wait_for_list};
use self::steps::Script;

#[test]
fn informers_converge_and_receive_nothing_that_their_users_never_had() {
    let (seed, steps) = (setting("INFORMER_SEED", 1), setting("INFORMER_STEPS", 40) as usize);
    let mut run = start(seed);
    run.informers.iter().for_each(wait_for_list);
    run.quiet_point(Rigour::Complete);
    let (mut taken, mut rounds) = (0, 0);
    while taken < steps {
        let length = run.random.usize(1..=3);
        run.round(length);
        (taken, rounds) = (taken + length, rounds + 1);
        run.quiet_point(if rounds % 8 == 0 { Rigour::EveryInformer } else { Rigour::Brisk });
        if rounds % 32 == 0 || taken >= steps {
            run.quiet_point(Rigour::Complete);
            run.calm_rounds();
        }
    }
    run.quiet_point(Rigour::Complete);

    for kind in Kind::ALL {
        let (lists, resumed) =
            (run.total(kind, |it| it.attempts), run.total(kind, |it| it.resumed));
        println!("{kind:?}: {lists} lists, {resumed} resumed watches");
    }
    println!("seed {seed}: {taken} steps, {rounds} rounds, {:.0?}", run.journal.epoch.elapsed());
}

fn start(seed: u64) -> Run {
    let program = operator_program();
    let mut random = Rng::with_seed(seed);
    let script = Script::new(random.fork());
    let cluster = Cluster::start(&script.layout);
    let mut history = History::default();
    history.add(&script.layout);

    let ca_pem = &cluster.replicas[0].endpoint().ca_pem;
    let files =
        program.map(|program| PodFiles::new(&program, &cluster.credential(OPERATOR), ca_pem));
    let files = files.transpose().unwrap().map(Rc::new);
    let mut wanted = Vec::new();
    for kind in Kind::ALL {
        let forms = forms(kind);
        // Each user runs three of the forms, and each form is run by someone.
        for user in 0..USERS {
            let theirs = forms.iter().cycle().skip(2 * user + kind as usize).take(3);
            wanted.extend(theirs.map(|&form| ((user, form), None)));
        }
        if let Some(files) = &files {
            wanted
                .extend(forms[..2].iter().map(|&form| ((OPERATOR, form), Some(Rc::clone(files)))));
        }
    }
    wanted.retain(|((_, form), _)| !form.streams || cluster.plane.has_streaming_lists());
    let epoch = Instant::now();
    let informers = (wanted.into_iter())
        .map(|(role, files)| Informer::start(&cluster, random.usize(..2), role, files, epoch))
        .collect();
    let journal = Journal { seed, epoch, lines: Vec::new() };
    Run { informers, cluster, script, history, random, journal }
}

/// The first two are client-go's.
fn forms(kind: Kind) -> [Form; 5] {
    let plain = Form {
        kind,
        streams: false,
        bookmarks: true,
        metadata_only: false,
        shade: None,
        page_size: 500,
        timeout_seconds: 300,
    };
    let shade = Some(steps::SHADES[0]);
    [
        plain,
        Form { streams: true, ..plain },
        Form { bookmarks: false, page_size: 4, ..plain },
        Form { bookmarks: false, shade, ..plain },
        Form { streams: true, metadata_only: true, shade, timeout_seconds: 3, ..plain },
    ]
}

/// `None` outside CI for a user who cannot give it a root directory of its own.
fn operator_program() -> Option<std::path::PathBuf> {
    if let Err(error) = PodFiles::check_permitted() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI skips no test: {error:#}");
        eprintln!("leaving out the client-go informers: {error:#}");
        return None;
    }
    Some(go_program("informer").unwrap())
}

fn setting(variable: &str, default: u64) -> u64 {
    let Some(text) = std::env::var_os(variable) else { return default };
    let number = text.to_str().and_then(|text| text.parse().ok());
    number.unwrap_or_else(|| panic!("{variable} must be a whole number, not {text:?}"))
}
