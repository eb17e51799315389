//! Models from their publishers on Hugging Face, which some networks reach when Ollama's library
//! is shut.

use std::env;
use std::num::NonZeroUsize;
use std::path::Path;

use super::ollama::Ollama;
use crate::error::{Context, Result};
use crate::execute::Execute;
use crate::progress::step;
use crate::{Machine, files};

pub struct HubModel {
    /// What it is served as. The station knows a small model by its name.
    pub name: &'static str,
    pub described: &'static str,
    repository: &'static str,
    files: &'static [&'static str],
    modelfile: &'static str,
    /// A Python script that writes `model.gguf`, where Ollama cannot read the checkpoint.
    converter: Option<&'static str>,
}

pub const SMOLLM3: HubModel = HubModel {
    name: "smollm3-3b",
    described: "SmolLM3-3B (6.2 GB, of which 1.9 GB is kept; calls tools)",
    repository: "HuggingFaceTB/SmolLM3-3B",
    files: &[
        "config.json",
        "tokenizer.json",
        "model-00001-of-00002.safetensors",
        "model-00002-of-00002.safetensors",
    ],
    modelfile: include_str!("../../models/smollm3.Modelfile"),
    converter: Some(include_str!("../../models/smollm3-to-gguf.py")),
};

pub const SMOLLM2: HubModel = HubModel {
    name: "smollm2-135m-instruct",
    described: "SmolLM2-135M-Instruct (270 MB, can chat only)",
    repository: "HuggingFaceTB/SmolLM2-135M-Instruct",
    files: &[
        "config.json",
        "generation_config.json",
        "special_tokens_map.json",
        "tokenizer.json",
        "tokenizer_config.json",
        "model.safetensors",
    ],
    modelfile: include_str!("../../models/smollm2.Modelfile"),
    converter: None,
};

const GGUF_LIBRARY: &str = "gguf==0.19.0";
/// Ollama uses one thread for each physical core. With this few, the others are worth having.
const FEW_PROCESSORS: usize = 4;

pub fn named(name: &str) -> Option<&'static HubModel> {
    let name = name.trim_end_matches(":latest");
    let all: &[HubModel] = &[SMOLLM3, SMOLLM2];
    all.iter().find(|it| it.name.eq_ignore_ascii_case(name))
}

impl HubModel {
    /// Whole files outlast a failure, so that the next try does not download them again.
    pub fn import(&self, ollama: &Ollama) -> Result {
        let machine = ollama.machine;
        let folder = machine.tools().join("models").join(self.name);
        let libraries = folder.join("python");
        if self.converter.is_some() {
            // First, so that nobody waits through the download to hear that Python is missing.
            let needs = format_args!("converting {} needs python3 with pip", self.name);
            install_gguf_library(machine, &libraries).context(needs)?;
        }
        self.download(machine, &folder)?;
        if let Some(script) = self.converter {
            step("Converting it, which takes a minute or two");
            let file = libraries.join("convert_checkpoint.py");
            files::write(&file, script)?;
            machine
                .command("python3")
                .arg(file)
                .args([&folder, &folder.join("model.gguf")])
                .env("PYTHONPATH", &libraries)
                .run()?;
        }
        let mut modelfile = self.modelfile.to_owned();
        let processors = std::thread::available_parallelism().map(NonZeroUsize::get);
        if let Ok(count @ ..=FEW_PROCESSORS) = processors {
            modelfile += &format!("PARAMETER num_thread {count}\n");
        }
        files::write(&folder.join("Modelfile"), modelfile)?;
        ollama.create(self.name, &folder)?;
        files::remove_folder(&folder)
    }

    fn download(&self, machine: &dyn Machine, folder: &Path) -> Result {
        step(format_args!("Downloading {}", self.repository));
        let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        let source = format!("{}/{}", hub.trim_end_matches('/'), self.repository);
        self.files.iter().try_for_each(|name| {
            machine.download(&format!("{source}/resolve/main/{name}"), &folder.join(name))
        })
    }
}

fn install_gguf_library(machine: &dyn Machine, into: &Path) -> Result {
    step(format_args!("Installing {GGUF_LIBRARY} from PyPI"));
    files::remove_folder(into)?;
    machine
        .command("python3")
        .args([
            "-m",
            "pip",
            "install",
            "--no-compile",
            "--only-binary=:all:",
        ])
        .args([GGUF_LIBRARY, "--target"])
        .arg(into)
        .read()
        .map(drop)
}
