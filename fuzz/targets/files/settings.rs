use std::fmt::Debug;

use actions::Host;
use extension_state::address::BaseUrl;
use extension_state::prompts::{self, SavedPrompt};
use extension_state::settings_file::Settings;
use extension_state::stored::{Reading, read_legacy, read_registry, read_setting};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use workflow::saved::SavedWorkflow;

/// What was imported exports to a file that imports as the same, and adds nothing the second time.
pub fn file(bytes: &[u8]) {
    let Ok(settings) = Settings::from_file(bytes) else {
        return;
    };
    let exported = settings.to_json().unwrap();
    assert_eq!(
        Settings::from_file(exported.as_bytes()).as_ref(),
        Ok(&settings)
    );
    let mut saved = Vec::new();
    prompts::merge(&mut saved, settings.prompts.clone(), &Default::default());
    let count = saved.len();
    prompts::merge(&mut saved, settings.prompts, &Default::default());
    assert_eq!(saved.len(), count);
}

/// Whatever is salvaged is whole once it is written back, so nothing is set aside twice.
pub fn stored(value: &Value) {
    for reading in [read_registry(value), read_legacy(value)] {
        let registry = reading.into_value();
        assert_eq!(registry.active().is_some(), !registry.stations.is_empty());
        for station in &registry.stations {
            assert_eq!(registry.station(&station.id), Some(station));
            assert_eq!(registry.at(&station.base_url), Some(station));
        }
        assert!(
            matches!(read_registry(&json!(registry)), Reading::Whole(again) if again == registry)
        );
    }
    setting::<Vec<Host>>(value);
    setting::<Vec<BaseUrl>>(value);
    setting::<Vec<SavedPrompt>>(value);
    setting::<Vec<SavedWorkflow>>(value);
}

fn setting<T: Serialize + DeserializeOwned + Default + Debug + PartialEq>(value: &Value) {
    let setting: T = read_setting(Some(value)).into_value();
    assert_eq!(read_setting(Some(&json!(setting))), Reading::Whole(setting));
}
