//! Finds the registry patterns that admit more than they name. A pattern counts as unanchored when
//! we can show a stranger's image that it matches, so `^a|b` does and `.*` does not.

mod samples;
#[cfg(test)]
mod tests;

use super::wording::shortened;
use crate::{
    admit::workloads::image,
    rules::{At, Pattern},
};

const STRANGER: &str = "other.example";
/// A pattern that takes both means to take any registry.
const UNRELATED: [(&str, &str); 2] = [("a.b", "c"), ("y.z", "w")];
const LONGEST_FIX: usize = 160;

/// What a pattern is matched against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The registry's host, with its port.
    Host,
    /// The whole reference.
    Image,
}

/// `None` also for a pattern that does not compile, which is a fault.
pub fn doubt(subject: Subject, source: &str) -> Option<String> {
    let trial = Trial::of(subject, source)?;
    let stranger = trial.stranger()?;

    let remedy = match (trial.fix(), subject) {
        (Some(fix), _) => format!("write '{fix}'"),
        (None, Subject::Host) => "spell out each host between ^ and $".into(),
        (None, Subject::Image) => "spell out each host between ^ and /".into(),
    };
    // Not `{:?}`, which would double the backslashes of something that is to be copied.
    let text = format!(
        "'{}' is not anchored, so it also admits {}; {remedy}",
        shortened(source),
        shortened(&stranger),
    );
    Some(text.replace(char::is_control, " "))
}

struct Trial {
    subject: Subject,
    pattern: Pattern,
    /// What it was written for.
    meant: Vec<String>,
}

impl Trial {
    fn of(subject: Subject, source: &str) -> Option<Self> {
        let pattern = Pattern::compile(source, &At::default())?;
        let completed = |it: String| if it.ends_with('/') { it + "x" } else { it };
        let mut meant: Vec<_> = samples::of(source).into_iter().map(completed).collect();
        meant.retain(|sample| pattern.matches(sample));
        Some(Self { subject, pattern, meant })
    }

    /// A host or an image of someone else's that the pattern matches.
    fn stranger(&self) -> Option<String> {
        let mut disguises = self.meant.iter().flat_map(|sample| match self.subject {
            Subject::Host => self.hosts_like(sample),
            Subject::Image => self.images_like(sample),
        });
        disguises.find(|disguise| self.pattern.matches(disguise))
    }

    fn hosts_like(&self, host: &str) -> Vec<String> {
        if UNRELATED.iter().all(|(host, _)| self.pattern.matches(host)) {
            return Vec::new();
        }

        // One that takes any name in a domain does so on purpose.
        let domain = host.split_once('.').map(|(_, domain)| domain);
        let is_wildcard = domain.is_some_and(|it| self.pattern.matches(&format!("other.{it}")));
        let mut hosts = vec![format!("{}.{STRANGER}", host.trim_matches('.'))];
        hosts.push(format!("x{}.{STRANGER}", host.trim_end_matches('.')));
        hosts.extend((!is_wildcard).then(|| format!("other-{host}")));
        hosts.retain(|host| image::host(&format!("{host}/x")).is_some());
        hosts
    }

    fn images_like(&self, image: &str) -> Vec<String> {
        // One that asks only for a tag or a digest is not about registries.
        let name = image.rsplit('/').next().unwrap_or_default();
        let version = name.find([':', '@']).map_or("", |start| &name[start..]);
        let is_taken = |(host, path)| self.pattern.matches(&format!("{host}/{path}{version}"));
        if UNRELATED.into_iter().all(is_taken) {
            return Vec::new();
        }

        let mut images = vec![format!("{STRANGER}/{}", image.trim_start_matches('/'))];
        let (host, path) = image.split_once('/').unwrap_or((image, "x"));
        images.push(format!("{}.{STRANGER}/{path}", host.trim_end_matches('.')));
        images.retain(|image| image::host(image).is_some());
        images
    }

    /// A pattern that admits no stranger, and still all that this one was written for.
    fn fix(&self) -> Option<String> {
        let source = escape_dots(self.pattern.as_str());
        let bare = source.strip_prefix('^').unwrap_or(&source);
        let endings: &[_] = match self.subject {
            Subject::Host => &["", "$"],
            Subject::Image => &["", "/"],
        };
        let shapes = [format!("^{bare}"), format!("^(?:{bare})")];
        let mut fixes =
            endings.iter().flat_map(|end| shapes.iter().map(move |it| format!("{it}{end}")));

        fixes.find(|fix| {
            let fixed = (fix.len() <= LONGEST_FIX).then(|| Self::of(self.subject, fix)).flatten();
            fixed.is_some_and(|fixed| {
                fixed.stranger().is_none() && self.meant.iter().all(|it| fixed.admits(it))
            })
        })
    }

    /// Whether it admits a sample, or the images of a sample that is a registry's host.
    fn admits(&self, sample: &str) -> bool {
        let on_host = format!("{sample}/x");
        let is_host = self.subject == Subject::Image && image::host(&on_host) == Some(sample);
        sample.starts_with(char::is_alphanumeric)
            && self.pattern.matches(if is_host { &on_host } else { sample })
    }
}

/// A dot between two letters or digits was meant as a dot.
fn escape_dots(source: &str) -> String {
    let mut escaped = String::new();
    for (index, character) in source.char_indices() {
        let is_inner_dot = character == '.'
            && source[..index].ends_with(char::is_alphanumeric)
            && source[index + 1..].starts_with(char::is_alphanumeric);
        escaped.extend(is_inner_dot.then_some('\\'));
        escaped.push(character);
    }
    escaped
}
