//! Semantic versions, read as loosely as Sprig reads them: `v1.2` is 1.2.0.

use std::fmt::{self, Display};

use semver::{BuildMetadata, Prerelease};

use crate::{cel::excerpt, template::Outcome};

/// A version is printed and compared without a charge for its length.
const MAX_LENGTH: usize = 256;

pub struct Version {
    pub numbers: [i64; 3],
    /// How many of the numbers were written out.
    pub given: usize,
    pub prerelease: Prerelease,
    pub metadata: BuildMetadata,
    pub original: String,
}

impl Version {
    /// With `wildcards`, a number may be `x`, `X` or `*`, which leaves it and the later ones open.
    pub fn parse(text: &str, wildcards: bool) -> Outcome<Self> {
        Self::read(text, wildcards).ok_or_else(|| format!("{} is not a version", excerpt(text)))
    }

    pub fn rank(&self) -> ([i64; 3], &Prerelease) {
        (self.numbers, &self.prerelease)
    }

    fn read(text: &str, wildcards: bool) -> Option<Self> {
        if text.len() > MAX_LENGTH || text.ends_with('+') {
            return None;
        }
        let rest = text.strip_prefix('v').unwrap_or(text);
        let (rest, metadata) = rest.split_once('+').unwrap_or((rest, ""));
        let (core, prerelease) = match rest.split_once('-') {
            Some((_, "")) => return None,
            parts => parts.unwrap_or((rest, "")),
        };
        let (mut numbers, mut given) = ([0; 3], 0);
        for (place, part) in core.split('.').enumerate() {
            let slot = numbers.get_mut(place)?;
            if !(wildcards && matches!(part, "x" | "X" | "*")) {
                let number = part.parse().ok()?;
                if given == place {
                    (*slot, given) = (number, given + 1);
                }
            }
        }
        let (prerelease, metadata) = (prerelease.parse().ok()?, metadata.parse().ok()?);
        Some(Self { numbers, given, prerelease, metadata, original: text.into() })
    }
}

impl Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(formatter, "{major}.{minor}.{patch}")?;
        [('-', self.prerelease.as_str()), ('+', self.metadata.as_str())]
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .try_for_each(|(mark, text)| write!(formatter, "{mark}{text}"))
    }
}
