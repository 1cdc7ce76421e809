use std::borrow::Cow;

/// Rewrites what one version of a format stored as the next version would, or says why it cannot.
pub type Upgrade = fn(&str) -> Result<String, String>;

/// A format in which something is stored, with the way from each earlier version to the next.
///
/// Its version is one more than the number of its upgrades, so it cannot rise without one.
///
/// ```
/// use sbst_traits::Format;
///
/// const NAMES: Format = Format::new("list of names", &[|text| Ok(text.replace(' ', "\n"))]);
/// assert_eq!(NAMES.version(), 2);
/// assert_eq!(NAMES.open(1, "a b")?, "a\nb");
/// assert_eq!(NAMES.open(2, "a b")?, "a b");
/// assert!(NAMES.open(3, "a b").unwrap_err().to_string().contains("a newer release"));
/// # Ok::<(), sbst_traits::FormatError>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Format {
    name: &'static str,
    upgrades: &'static [Upgrade],
}

/// Why something that was stored cannot be opened.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(String);

impl Format {
    /// The first of `upgrades` leads from version 1 to version 2.
    pub const fn new(name: &'static str, upgrades: &'static [Upgrade]) -> Self {
        Self { name, upgrades }
    }

    /// What a file of this format is called, such as `tuning-gain model`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The version that this release writes.
    pub const fn version(&self) -> u32 {
        self.upgrades.len() as u32 + 1
    }

    /// Refuses what says that it is of another format.
    pub fn check_name(&self, found: &str) -> Result<(), FormatError> {
        if found == self.name {
            return Ok(());
        }
        Err(FormatError(format!("it holds no {}, but says {found:.80?}", self.name)))
    }

    /// Refuses a version that this release does not know.
    pub fn check_version(&self, found: u32) -> Result<(), FormatError> {
        let own = self.version();
        match found {
            0 => Err(FormatError(format!("no {} has format version 0", self.name))),
            _ if found <= own => Ok(()),
            _ => Err(FormatError(format!(
                "format version {found} needs a newer release; this one reads up to {own}"
            ))),
        }
    }

    /// Brings `text`, which was stored under `version`, to the current version.
    pub fn open<'a>(&self, version: u32, text: &'a str) -> Result<Cow<'a, str>, FormatError> {
        self.check_version(version)?;
        let mut text = Cow::Borrowed(text);
        for upgrade in &self.upgrades[version as usize - 1..] {
            text = upgrade(&text).map(Cow::Owned).map_err(|reason| {
                FormatError(format!("it is no whole {} of version {version}: {reason}", self.name))
            })?;
        }
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_takes_only_the_upgrades_after_it() {
        const SUM: Format = Format::new(
            "sum",
            &[
                |text| Ok(format!("{text} + 2")),
                |text| {
                    if text.is_empty() {
                        Err("it is empty".into())
                    } else {
                        Ok(format!("{text} + 3"))
                    }
                },
            ],
        );
        assert_eq!(
            [1, 2, 3].map(|found| SUM.open(found, "1").unwrap()),
            ["1 + 2 + 3", "1 + 3", "1"]
        );
        assert!(SUM.open(0, "1").is_err() && SUM.open(4, "1").is_err());
        assert_eq!(SUM.open(2, "").unwrap_err().0, "it is no whole sum of version 2: it is empty");
    }
}
