//! Says why a level has not loaded, and what to do about it. A loader's own error seldom has the remedy.

use bevy::{
    asset::{AssetLoadError, UntypedAssetLoadFailedEvent},
    platform::collections::HashSet,
    prelude::*,
};

/// The files of one editor.
pub(crate) struct Format {
    pub(crate) extensions: &'static [&'static str],
    /// Words of the loader's error, and what they mean. The first that is found counts.
    pub(crate) causes: &'static [(&'static str, &'static str)],
}

impl Format {
    pub(crate) fn explain_failures(&'static self, app: &mut App) {
        let explain = |mut failures: If<MessageReader<UntypedAssetLoadFailedEvent>>,
                       mut given: Local<HashSet<String>>| {
            for warning in failures.read().filter_map(|failure| self.warning(failure)) {
                if given.insert(warning.clone()) {
                    warn!("{warning}");
                }
            }
        };
        app.add_systems(Last, explain);
    }

    fn warning(&self, failure: &UntypedAssetLoadFailedEvent) -> Option<String> {
        let (path, error) = (failure.path.without_label(), failure.error.to_string());
        let extension = path.path().extension()?;
        let extension = self.extensions.iter().find(|it| extension.eq_ignore_ascii_case(it))?;
        let advice = match failure.error {
            AssetLoadError::MissingAssetLoader { .. } => &format!(
                "Bevy goes by the end of its name, which must be `.{extension}` in small letters, and needs the loader's plugin."
            ),
            _ => self
                .causes
                .iter()
                .find(|(words, _)| error.contains(words))
                .map_or(&*error, |it| it.1),
        };
        Some(format!("{path} did not load, and gives no hitboxes. {advice}"))
    }
}
